package io.keydesk.storage.s3;

import io.keydesk.core.Failure;
import io.keydesk.core.StoragePath;
import io.keydesk.storage.files.ObjectFolder;
import io.keydesk.storage.files.StoreUnavailable;
import io.keydesk.storage.key.SessionKey;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A folder in S3. Where the store has STS, it is reached with a key that opens nothing else. */
public final class S3Folder extends ObjectFolder {

    private static final Duration MAX_COPY_TIME = Duration.ofMinutes(5);

    private final S3Client s3;
    private final StoragePath root;
    private final AwsRequestOverrideConfiguration signed;

    public S3Folder(S3Client s3, StoragePath root, AwsCredentials key) {
        this.s3 = s3;
        this.root = root;
        this.signed = signedWith(key).build();
    }

    static AwsRequestOverrideConfiguration.Builder signedWith(AwsCredentials key) {
        return AwsRequestOverrideConfiguration.builder().credentialsProvider(StaticCredentialsProvider.create(key));
    }

    static AwsRequestOverrideConfiguration.Builder signedWith(SessionKey key) {
        return signedWith(credentialsOf(key));
    }

    static AwsCredentials credentialsOf(SessionKey key) {
        return AwsSessionCredentials.create(key.accessKeyId(), key.secretAccessKey(), key.sessionToken());
    }

    /** This lists instead of sending a HEAD, whose 403 can mean either that a file is missing or that it is forbidden. */
    @Override
    protected Stat statInside(String path) throws IOException {
        String key = root.prefix() + path;
        ListObjectsV2Response listing = call(
                path,
                () -> s3.listObjectsV2(request ->
                        request.bucket(root.bucket()).prefix(key).maxKeys(1).overrideConfiguration(signed)));
        return listing.contents().stream()
                .filter(object -> object.key().equals(key))
                .map(this::statOf)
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

    /** The store may take minutes over a large file, which is longer than any other request is given. */
    @Override
    protected void copyInside(String from, String to) throws IOException {
        call(
                from,
                () -> s3.copyObject(request -> request.sourceBucket(root.bucket())
                        .sourceKey(root.prefix() + from)
                        .destinationBucket(root.bucket())
                        .destinationKey(root.prefix() + to)
                        .overrideConfiguration(signed.toBuilder()
                                .apiCallTimeout(MAX_COPY_TIME)
                                .apiCallAttemptTimeout(MAX_COPY_TIME)
                                .build())));
    }

    @Override
    protected void deleteInside(String path) throws IOException {
        call(
                path,
                () -> s3.deleteObject(request ->
                        request.bucket(root.bucket()).key(root.prefix() + path).overrideConfiguration(signed)));
    }

    @Override
    protected Listing page(String start, boolean oneLevel, @Nullable String token) throws IOException {
        ListObjectsV2Response page = listObjects(start, oneLevel, token);
        return new Listing(
                page.contents().stream()
                        .filter(object -> !object.key().endsWith("/"))
                        .map(this::statOf)
                        .toList(),
                page.commonPrefixes().stream()
                        .map(inner -> inner.prefix().substring(root.prefix().length()))
                        .toList(),
                page.nextContinuationToken());
    }

    /** Deletes one page of objects. A bulk delete is sent as XML, so a key that XML cannot carry is deleted on its own. */
    @Override
    public boolean purgeSome() throws IOException {
        List<S3Object> objects = listObjects(WHOLE_FOLDER, false, null).contents();
        List<ObjectIdentifier> bulk = new ArrayList<>();
        for (S3Object object : objects) {
            String key = object.key();
            if (fitsInXml(key)) {
                bulk.add(ObjectIdentifier.builder().key(key).build());
            } else {
                call(
                        WHOLE_FOLDER,
                        () -> s3.deleteObject(request ->
                                request.bucket(root.bucket()).key(key).overrideConfiguration(signed)));
            }
        }
        if (!bulk.isEmpty()) {
            deleteInBulk(bulk);
        }
        return !objects.isEmpty();
    }

    private static boolean fitsInXml(String key) {
        return key.chars().allMatch(c -> c >= ' ' && c < 0xFFFE);
    }

    /** A bulk delete answers 200 even if it deleted nothing, so the list of errors in its answer must be read. */
    private void deleteInBulk(List<ObjectIdentifier> objects) throws IOException {
        List<S3Error> errors = call(
                        WHOLE_FOLDER,
                        () -> s3.deleteObjects(request -> request.bucket(root.bucket())
                                .delete(delete -> delete.objects(objects).quiet(true))
                                .overrideConfiguration(signed)))
                .errors();
        if (!errors.isEmpty()) {
            S3Error first = errors.get(0);
            throw new FileSystemException(
                    Failure.quote(first.key()),
                    null,
                    "the store answered " + Failure.quote(String.valueOf(first.code())) + ", and kept " + errors.size()
                            + " of " + objects.size() + " files");
        }
    }

    private Stat statOf(S3Object object) {
        return new Stat(
                object.key().substring(root.prefix().length()),
                object.size(),
                object.lastModified().toEpochMilli());
    }

    /** The client has no identity of its own, so a request without a key is anonymous. */
    @Override
    public boolean isOpenToAll(String file) throws IOException {
        try {
            call(
                    file,
                    () -> s3.headObject(request -> request.bucket(root.bucket()).key(root.prefix() + file)));
            return true;
        } catch (FileSystemException | FileNotFoundException refused) {
            return false;
        }
    }

    private ListObjectsV2Response listObjects(String start, boolean oneLevel, @Nullable String token)
            throws IOException {
        return call(
                start,
                () -> s3.listObjectsV2(request -> request.bucket(root.bucket())
                        .prefix(root.prefix() + start)
                        .delimiter(oneLevel ? "/" : null)
                        .continuationToken(token)
                        .encodingType(EncodingType.URL)
                        .overrideConfiguration(signed)));
    }

    /**
     * Sends a request, and turns its failure into an {@link IOException}. A retry cannot help after a {@link
     * FileSystemException} or a {@link FileNotFoundException}, but it may after a {@link StoreUnavailable}.
     */
    private static <T> T call(String path, Supplier<T> request) throws IOException {
        try {
            return request.get();
        } catch (NoSuchKeyException e) {
            throw new FileNotFoundException(path);
        } catch (S3Exception e) {
            if (e.statusCode() == HttpURLConnection.HTTP_PRECON_FAILED) {
                throw new FileAlreadyExistsException(path);
            }
            throw refusal(
                    path,
                    e.isThrottlingException() ? HttpURLConnection.HTTP_UNAVAILABLE : e.statusCode(),
                    e.awsErrorDetails().errorCode());
        } catch (SdkException e) {
            throw noAnswer(e);
        }
    }
}
