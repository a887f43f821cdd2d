package io.keydesk.worker;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.RemovalNotification;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import org.apache.hadoop.io.IOUtils;

/**
 * S3, reached with a vended key. Hadoop keeps one file system for each bucket, but a job reads its source and writes its scratch folder
 * with two keys, often in one bucket. So Hadoop's cache is turned off, and this keeps one for each key.
 */
public final class KeyedFileSystem extends FilterFileSystem {
    private static final String ACCESS_KEY = "fs.s3a.access.key";
    private static final Map<String, String> SETTING_BY_PROPERTY = Map.of(
            "s3.access-key-id", ACCESS_KEY,
            "s3.secret-access-key", "fs.s3a.secret.key",
            "s3.session-token", "fs.s3a.session.token",
            "s3.endpoint", "fs.s3a.endpoint",
            "s3.region", "fs.s3a.endpoint.region",
            "s3.path-style-access", "fs.s3a.path.style.access");

    private static final Cache<List<String>, FileSystem> BY_KEY = CacheBuilder.newBuilder()
            .expireAfterAccess(Duration.ofMinutes(15))
            .removalListener(
                    (RemovalNotification<List<String>, FileSystem> removed) -> IOUtils.closeStream(removed.getValue()))
            .build();

    /** Returns the settings with which Hadoop uses this key and no other credentials. A local folder has an empty key. */
    static Map<String, String> settingsFor(Map<String, String> key) {
        Map<String, String> settings = new HashMap<>();
        for (String scheme : List.of("s3", "s3a", "s3n")) {
            settings.put("fs." + scheme + ".impl", KeyedFileSystem.class.getName());
            settings.put("fs." + scheme + ".impl.disable.cache", "true");
        }
        settings.put("fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.TemporaryAWSCredentialsProvider");
        settings.put("fs.s3a.create.performance", "true");
        SETTING_BY_PROPERTY.forEach((property, setting) -> settings.put(setting, key.getOrDefault(property, "")));
        settings.values().removeIf(String::isEmpty);
        return settings;
    }

    static Configuration configurationFor(Map<String, String> key) {
        Configuration configuration = new Configuration();
        settingsFor(key).forEach(configuration::set);
        return configuration;
    }

    @Override
    public void initialize(URI bucket, Configuration configuration) throws IOException {
        try {
            fs = BY_KEY.get(
                    List.of(bucket.getScheme(), bucket.getAuthority(), configuration.get(ACCESS_KEY, "")), () -> {
                        FileSystem s3 = new S3AFileSystem();
                        s3.initialize(bucket, configuration);
                        return s3;
                    });
        } catch (ExecutionException e) {
            throw new IOException(e.getCause());
        }
    }

    @Override
    public String getScheme() {
        return fs.getUri().getScheme();
    }

    /** Others use the same key's file system, so only the cache closes it. */
    @Override
    public void close() {}
}
