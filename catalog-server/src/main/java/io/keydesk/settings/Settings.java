package io.keydesk.settings;

import io.keydesk.core.Name;
import io.keydesk.core.RoleArn;
import io.keydesk.core.StoragePath;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;
import org.springframework.util.PatternMatchUtils;

/**
 * Every setting under {@code keydesk}, checked and with its default filled in. Other packages inject this record. {@link
 * KeydeskProperties} holds the names, defaults and ranges, and docs/settings.md describes them.
 *
 * @param vendingTtl how long a vended key lives
 * @param conversionRetention how long the Iceberg metadata of a Delta table's earlier version is kept at least
 * @param cacheBytes the size of the read cache, where 0 turns it off
 * @param console the console's settings, or null if the console is off
 * @param publicUrl the server's address as its clients know it, or null to take it from each request
 */
public record Settings(
        Path dataDir,
        Auth auth,
        Storage storage,
        Duration vendingTtl,
        Audit audit,
        Trash trash,
        Duration conversionRetention,
        Filtering filtering,
        Feed feed,
        long cacheBytes,
        @Nullable Console console,
        @Nullable String publicUrl) {
    /** Who may sign in, and for how long. There is at least one issuer and one admin. */
    public record Auth(List<Issuer> issuers, List<Name> admins, boolean autoProvision, Duration tokenTtl) {}

    /**
     * An OpenID Connect provider whose tokens the server accepts.
     *
     * @param principalClaim the token claim that names the user, or null to use {@code email} and, without that, {@code sub}
     * @param subjectClaim the token claim that stays the same for one person, to which a user is bound
     * @param scopes what the console and the command line ask the provider for, separated by spaces
     */
    public record Issuer(
            String url,
            List<String> audiences,
            @Nullable String principalClaim,
            String subjectClaim,
            String groupsClaim,
            String scopes) {}

    /** Where managed data goes by default, and which object stores the server knows. */
    public record Storage(StoragePath defaultRoot, List<S3> s3, List<Azure> azure, List<Gcs> gcs) {
        public Optional<S3> s3Serving(String bucket) {
            return BucketStore.serving(bucket, s3);
        }

        public Optional<Gcs> gcsServing(String bucket) {
            return BucketStore.serving(bucket, gcs);
        }
    }

    /** A store that serves the buckets that it names. If it names none, it serves every bucket that no other store of its kind names. */
    interface BucketStore {
        Set<String> buckets();

        static <S extends BucketStore> Optional<S> serving(String bucket, List<S> stores) {
            S catchAll = null;
            for (S store : stores) {
                if (store.buckets().contains(bucket)) {
                    return Optional.of(store);
                }
                if (store.buckets().isEmpty()) {
                    catchAll = store;
                }
            }
            return Optional.ofNullable(catchAll);
        }
    }

    /** Says how clients reach the files in an S3 store. */
    public enum S3Access {
        /** They get keys from STS. */
        STS,
        /** They have each request signed, and the settings leave no doubt that the store has STS. */
        SIGNING,
        /** They have each request signed, and only the store itself can tell whether it has STS. */
        SIGNING_PERHAPS_WITHOUT_STS,
        /** They choose between keys and signatures. */
        BOTH;

        public boolean hasKeys() {
            return this == STS || this == BOTH;
        }
    }

    /**
     * One store that speaks S3.
     *
     * @param endpoint the URL of S3, or null for that of AWS
     * @param stsEndpoint the URL of STS, or null for that of AWS
     * @param accessKey the server's own identity, or null to use the default chain of the AWS SDK
     * @param role the role for paths that no external location covers, or null if there is none
     */
    public record S3(
            Set<String> buckets,
            @Nullable URI endpoint,
            @Nullable URI stsEndpoint,
            String region,
            boolean pathStyle,
            @Nullable AccessKey accessKey,
            @Nullable RoleArn role,
            boolean kms,
            boolean sourceIdentity,
            S3Access access)
            implements BucketStore {}

    /**
     * One Azure storage account. Its text leaves out the secret, so that the secret cannot reach a log.
     *
     * @param clientSecret null to use the default chain of Azure's SDK
     * @param authorityHost the URL of Entra ID, or null for that of the public cloud
     */
    public record Azure(
            String account,
            @Nullable String tenantId,
            @Nullable String clientId,
            @Nullable String clientSecret,
            URI endpoint,
            @Nullable URI authorityHost) {
        @Override
        public String toString() {
            return account;
        }
    }

    /**
     * One identity at Google Cloud Storage, and the buckets that it serves.
     *
     * @param credentialsFile null to use the application's default credentials
     * @param endpoint the URL of the storage API, or null for Google's
     * @param stsEndpoint the URL of the Security Token Service, or null for Google's
     */
    public record Gcs(
            Set<String> buckets,
            @Nullable Path credentialsFile,
            @Nullable URI endpoint,
            @Nullable URI stsEndpoint) implements BucketStore {}

    /** A long-lived key to a store. Its text leaves out the secret, so that the secret cannot reach a log. */
    public record AccessKey(String id, String secret) {
        @Override
        public String toString() {
            return id;
        }
    }

    /**
     * How long audit events are kept, and where they are logged.
     *
     * @param logFile the file for the events, or null for standard output
     */
    public record Audit(Duration retention, @Nullable Path logFile) {}

    /**
     * When dropped objects and stray files may be deleted.
     *
     * @param safetyAge a reconciliation spares whatever changed more recently than this
     */
    public record Trash(Duration retention, Duration sweepInterval, Duration safetyAge) {}

    /**
     * The console's client at an identity provider. Its text leaves out the secret, so that the secret cannot reach a log.
     *
     * @param clientSecret the secret of a confidential client, or null for a public client
     */
    public record Console(
            String issuer, String clientId, @Nullable String clientSecret, String scopes) {
        @Override
        public String toString() {
            return clientId;
        }
    }

    /**
     * The bounds of filtered copies.
     *
     * @param idleTime a copy that nobody has read for this long is deleted
     * @param keepReplaced how long a file stays after the copy's log has removed it, for the queries that are running
     */
    public record Filtering(
            Duration maxStaleness, Duration idleTime, Duration keepReplaced, int maxCopies, long maxBytes) {}

    /** How long the feed keeps a change, and where changes are sent. */
    public record Feed(Duration retention, List<Webhook> webhooks) {}

    /**
     * A receiver of changes. Its text leaves out the URL and the key, since either can be a secret.
     *
     * @param setting its name in the settings
     * @param types patterns in which a star stands for any text. None means every type
     */
    public record Webhook(String setting, URI url, SecretKey key, List<String> types) {
        public boolean wants(String type) {
            return types.isEmpty() || types.stream().anyMatch(pattern -> PatternMatchUtils.simpleMatch(pattern, type));
        }

        @Override
        public String toString() {
            return setting;
        }
    }

    /** Returns the folder of the H2 database, which no location may overlap. */
    public Path databaseDir() {
        return databaseIn(dataDir);
    }

    static Path databaseIn(Path dataDir) {
        return dataDir.resolve("db");
    }

    /** Returns the default of {@code keydesk.storage.default-root}. */
    public static Path warehouseIn(Path dataDir) {
        return dataDir.resolve("warehouse");
    }
}
