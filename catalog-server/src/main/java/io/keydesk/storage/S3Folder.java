package io.keydesk.storage;

import io.keydesk.domain.Failure;
import io.keydesk.domain.StoragePath;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.function.Supplier;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** A folder in an object store, reached with a key that opens nothing else. */
public final class S3Folder extends Folder {
    private final S3Client s3;
    private final StoragePath root;
    private final AwsRequestOverrideConfiguration signed;

    public S3Folder(S3Client s3, StoragePath root, SessionKey key) {
        this.s3 = s3;
        this.root = root;
        this.signed = signedWith(key).build();
    }

    static AwsRequestOverrideConfiguration.Builder signedWith(SessionKey key) {
        return AwsRequestOverrideConfiguration.builder()
                .credentialsProvider(StaticCredentialsProvider.create(
                        AwsSessionCredentials.create(key.accessKeyId(), key.secretAccessKey(), key.sessionToken())));
    }

    @Override
    protected List<Stat> listInside(String subfolder) throws IOException {
        return call(
                subfolder,
                () -> s3
                        .listObjectsV2Paginator(request -> request.bucket(root.bucket())
                                .prefix(root.prefix() + subfolder + "/")
                                .delimiter("/")
                                .overrideConfiguration(signed))
                        .contents()
                        .stream()
                        .map(object -> new Stat(
                                object.key().substring(root.prefix().length()),
                                object.size(),
                                object.lastModified().toEpochMilli()))
                        .toList());
    }

    /** By listing: to a key whose right to list depends on the prefix, AWS answers a HEAD of a missing object with 403. */
    @Override
    protected Stat statInside(String path) throws IOException {
        String key = root.prefix() + path;
        return call(
                        path,
                        () -> s3.listObjectsV2(request -> request.bucket(root.bucket())
                                .prefix(key)
                                .maxKeys(1)
                                .overrideConfiguration(signed)))
                .contents()
                .stream()
                .filter(object -> object.key().equals(key))
                .map(object ->
                        new Stat(path, object.size(), object.lastModified().toEpochMilli()))
                .findFirst()
                .orElseThrow(() -> new FileNotFoundException(path));
    }

    @Override
    protected byte[] readInside(String path, long offset, int length) throws IOException {
        String range = "bytes=" + offset + "-" + (offset + length - 1);
        return call(
                        path,
                        () -> s3.getObjectAsBytes(request -> request.bucket(root.bucket())
                                .key(root.prefix() + path)
                                .range(range)
                                .overrideConfiguration(signed)))
                .asByteArrayUnsafe();
    }

    @Override
    protected void createInside(String path, byte[] content) throws IOException {
        call(
                path,
                () -> s3.putObject(
                        request -> request.bucket(root.bucket())
                                .key(root.prefix() + path)
                                .ifNoneMatch("*")
                                .overrideConfiguration(signed),
                        RequestBody.fromBytes(content)));
    }

    @Override
    protected void deleteInside(String path) throws IOException {
        call(
                path,
                () -> s3.deleteObject(request ->
                        request.bucket(root.bucket()).key(root.prefix() + path).overrideConfiguration(signed)));
    }

    /** A {@link FileSystemException} or {@link FileNotFoundException} is final; anything else may pass. */
    private static <T> T call(String path, Supplier<T> request) throws IOException {
        try {
            return request.get();
        } catch (NoSuchKeyException e) {
            throw new FileNotFoundException(path);
        } catch (S3Exception e) {
            String answer = "the store answered HTTP " + e.statusCode() + " "
                    + Failure.quote(String.valueOf(e.awsErrorDetails().errorCode()));
            if (e.statusCode() == 412) {
                throw new FileAlreadyExistsException(path);
            }
            throw e.statusCode() < 500 && !e.isThrottlingException()
                    ? new FileSystemException(path, null, answer)
                    : new StoreUnavailable(answer, e);
        } catch (SdkException e) {
            throw new StoreUnavailable("the store could not be reached in time", e);
        }
    }
}
