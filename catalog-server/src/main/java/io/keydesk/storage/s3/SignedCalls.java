package io.keydesk.storage.s3;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.StoragePath;
import io.keydesk.storage.s3.request.S3Endpoint;
import io.keydesk.storage.s3.request.S3Request;
import io.keydesk.storage.signing.SignedRequest;
import io.keydesk.storage.signing.UnsignedRequest;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/**
 * Sends requests to a bucket as a client would that has them signed, and can change them after that as a dishonest one could.
 *
 * @param age how far in the past the signatures are dated
 */
record SignedCalls(S3Store store, String bucket, AwsCredentials credentials, Clock clock, Duration age) {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .build();
    private static final Pattern ERROR_CODE = Pattern.compile("<Code>(\\w{1,60})</Code>");

    record Answer(int status, String body) {
        boolean isSuccess() {
            return status / 100 == 2;
        }

        boolean isRefusal() {
            return status == 400 || status == 401 || status == 403;
        }

        /** Fails unless the store did what was asked. The failure has the store's code, and none of its words. */
        @CanIgnoreReturnValue
        Answer expectSuccess(String what) {
            if (isSuccess()) {
                return this;
            }
            Matcher code = ERROR_CODE.matcher(body);
            throw new Failure(
                    status >= 500 ? ErrorCode.UNAVAILABLE : ErrorCode.FAILED_PRECONDITION,
                    "The store answered HTTP " + status + (code.find() ? " '" + code.group(1) + "'" : "")
                            + " to a signed " + what
                            + ". Check the store's endpoint, path-style and region, its key's rights to the bucket, and both clocks.");
        }
    }

    /** @param query has its escapes, and is empty if there is none */
    SignedRequest sign(String method, String key, String query, String body) {
        return sign(method, key, query, body, Map.of());
    }

    SignedRequest sign(String method, String key, String query, String body, Map<String, List<String>> headers) {
        String region = store.routeTo(bucket).region();
        String url = store.endpoint().urlOf(bucket, region)
                + SdkHttpUtils.urlEncodeIgnoreSlashes(key)
                + (query.isEmpty() ? "" : "?" + query);
        S3Endpoint.Target target = store.endpoint()
                .locate(url)
                .orElseThrow(() -> S3Request.refusal("the store's endpoint cannot have this bucket"));
        return new S3Request(target, new UnsignedRequest(method, region, url, headers, body))
                .sign(credentials, region, clock.instant().minus(age));
    }

    @CanIgnoreReturnValue
    Answer send(String method, String key, String query, String body) {
        return send(method, sign(method, key, query, body), body, Map.of());
    }

    /** @param added headers that the signature does not cover */
    @CanIgnoreReturnValue
    static Answer send(String method, SignedRequest signed, String body, Map<String, String> added) {
        try {
            HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(signed.uri()))
                    .timeout(TIMEOUT)
                    .method(method, HttpRequest.BodyPublishers.ofString(body));
            signed.headers().forEach((name, values) -> {
                if (!name.equalsIgnoreCase("host")) {
                    request.header(name, values.get(0));
                }
            });
            added.forEach(request::header);
            HttpResponse<String> response = sendOverALiveConnection(request.build());
            return new Answer(response.statusCode(), response.body());
        } catch (IOException | IllegalArgumentException e) {
            throw noAnswer(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw noAnswer(e);
        }
    }

    /** A store may close a connection after it has refused a request, and the client finds that out only with the next one. */
    private static HttpResponse<String> sendOverALiveConnection(HttpRequest request)
            throws IOException, InterruptedException {
        try {
            return HTTP.send(request, HttpResponse.BodyHandlers.ofString());
        } catch (HttpTimeoutException e) {
            throw e;
        } catch (IOException closed) {
            return HTTP.send(request, HttpResponse.BodyHandlers.ofString());
        }
    }

    private static Failure noAnswer(Exception cause) {
        return new Failure(
                ErrorCode.UNAVAILABLE,
                "The store gave no answer (" + SafeReason.ofCause(cause)
                        + "). Check its endpoint and path-style, and try again.");
    }

    /** A store that does not know its buckets in host names would list its buckets instead, so the kind of answer counts too. */
    Answer list(StoragePath folder) {
        Answer answer =
                send("GET", "", "list-type=2&max-keys=10&prefix=" + SdkHttpUtils.urlEncode(folder.prefix()), "");
        if (answer.isSuccess() && !answer.body().contains("<ListBucketResult")) {
            throw new Failure(
                    ErrorCode.FAILED_PRECONDITION,
                    "The store did not answer a list with one. Check its endpoint, and try path-style: true.");
        }
        return answer;
    }

    SignedCalls dated(Duration otherAge) {
        return new SignedCalls(store, bucket, credentials, clock, otherAge);
    }
}
