package io.keydesk.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.keydesk.spec.governance.CommitFilteredCopy;
import io.keydesk.spec.governance.FailFilterLease;
import io.keydesk.spec.governance.FilterLease;
import io.keydesk.spec.governance.FilterLeaseKeys;
import io.keydesk.spec.governance.FilterLeaseResponse;
import io.keydesk.spec.governance.FilteredPart;
import io.keydesk.spec.governance.RequestFilterLease;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Calls the server's routes for workers, and signs in again whenever its token is refused. */
final class CatalogClient {
    private static final ObjectMapper JSON =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

    /** The server copies a part's files before it answers. */
    private static final Duration ANSWER_TIMEOUT = Duration.ofMinutes(15);

    private static final int MAX_ATTEMPTS = 5;
    private static final int TOO_MANY_REQUESTS = 429;

    /** The server has answered with an error. Its message is the server's own. */
    static final class Refused extends IOException {
        private final int status;

        Refused(int status, String message) {
            super("The server answered " + status + ": " + message);
            this.status = status;
        }

        /** Tells whether asking again cannot help. */
        boolean isFinal() {
            return status < HttpURLConnection.HTTP_INTERNAL_ERROR && status != TOO_MANY_REQUESTS;
        }

        boolean endsTheLease() {
            return status == HttpURLConnection.HTTP_CONFLICT;
        }
    }

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIMEOUT)
            .build();
    private final String url;
    private final String signInForm;
    private volatile String token = "";

    CatalogClient(String url, String clientId, String clientSecret) {
        if (!url.matches("https?://[^\\s/@]+(/\\S*)?")) {
            throw new IllegalArgumentException(
                    "KEYDESK_URL must be the server's address, such as https://keydesk.example.com.");
        }
        this.url = url.replaceFirst("/+$", "");
        this.signInForm = "grant_type=client_credentials&client_id=" + URLEncoder.encode(clientId, UTF_8)
                + "&client_secret=" + URLEncoder.encode(clientSecret, UTF_8);
    }

    FilterLeaseResponse lease(RequestFilterLease request) throws IOException {
        return JSON.treeToValue(post("", request), FilterLeaseResponse.class);
    }

    void renew(FilterLease lease) throws IOException {
        post("/" + lease.id() + "/renewal", Map.of());
    }

    FilterLeaseKeys keys(FilterLease lease) throws IOException {
        return JSON.treeToValue(post("/" + lease.id() + "/keys", Map.of()), FilterLeaseKeys.class);
    }

    void addPart(FilterLease lease, FilteredPart part) throws IOException {
        post("/" + lease.id() + "/parts", part);
    }

    void commit(FilterLease lease, CommitFilteredCopy commit) throws IOException {
        post("/" + lease.id() + "/commit", commit);
    }

    void fail(FilterLease lease, String reason) throws IOException {
        post("/" + lease.id() + "/failure", new FailFilterLease(reason));
    }

    /** Each route can be called twice without harm, so a server that is busy or restarting is asked again. */
    private JsonNode post(String path, Object body) throws IOException {
        for (int attempt = 1; ; attempt++) {
            try {
                return postSignedIn("/api/keydesk/v1/filter-leases" + path, JSON.writeValueAsString(body));
            } catch (IOException e) {
                if (attempt == MAX_ATTEMPTS
                        || (e instanceof Refused refused && refused.isFinal())
                        || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                LockSupport.parkNanos(Duration.ofMillis(500L * attempt).toNanos());
            }
        }
    }

    private JsonNode postSignedIn(String path, String body) throws IOException {
        try {
            if (!token.isEmpty()) {
                return send(request(path, "application/json", body).header("Authorization", "Bearer " + token));
            }
        } catch (Refused e) {
            if (e.status != HttpURLConnection.HTTP_UNAUTHORIZED) {
                throw e;
            }
        }
        token = send(request("/oidc/v1/token", "application/x-www-form-urlencoded", signInForm))
                .path("access_token")
                .asText();
        return send(request(path, "application/json", body).header("Authorization", "Bearer " + token));
    }

    private HttpRequest.Builder request(String path, String type, String body) {
        return HttpRequest.newBuilder(URI.create(url + path))
                .timeout(ANSWER_TIMEOUT)
                .header("Content-Type", type)
                .header("User-Agent", "keydesk-filter-worker")
                .POST(HttpRequest.BodyPublishers.ofString(body));
    }

    private JsonNode send(HttpRequest.Builder request) throws IOException {
        HttpResponse<String> response;
        try {
            response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The work was stopped.");
        } catch (IOException e) {
            throw new IOException(url + " cannot be reached: " + e, e);
        }
        if (!response.headers().firstValue("Content-Type").orElse("").contains("json")) {
            throw new Refused(response.statusCode(), "That is not Keydesk's answer. Check KEYDESK_URL.");
        }
        JsonNode answer = JSON.readTree(response.body());
        if (response.statusCode() != HttpURLConnection.HTTP_OK) {
            throw new Refused(
                    response.statusCode(),
                    answer.path(answer.has("message") ? "message" : "error_description")
                            .asText());
        }
        return answer;
    }
}
