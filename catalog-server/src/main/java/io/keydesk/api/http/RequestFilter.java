package io.keydesk.api.http;

import io.keydesk.access.Visits;
import io.keydesk.domain.ErrorCode;
import io.keydesk.domain.Failure;
import io.keydesk.load.Budget;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.apache.coyote.CloseNowException;
import org.slf4j.MDC;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/** The outermost filter: names the request, sheds it if there are too many, bounds its body, and lets no exception reach the container. */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE + 10)
class RequestFilter extends OncePerRequestFilter {
    private static final String ID = "X-Request-Id";
    private static final String LOG_FIELD = "request_id";
    /** For probes, and for telling the others to come back. */
    private static final int SPARE_THREADS = 8;

    private static final int MEMORY_PER_BODY_BYTE = 12;
    /** Anyone can call those routes, so they get no share of the memory budget. */
    private static final long MAX_TOKEN_BODY_BYTES = 64 << 10;

    private static final Duration LONGEST_UPLOAD = Duration.ofMinutes(1);
    private static final long MAX_BODY_BYTES = 16L << 20;

    private static final Pattern OTHER_CHARSET = Pattern.compile("(?i)charset\\s*+=\\s*+\"?+(?!utf-?8\\b)");

    private final ErrorWriter errors;

    private final Visits visits;
    private final Budget budget;
    private final Semaphore running;

    private final Latencies latencies;

    RequestFilter(
            ErrorWriter errors,
            Latencies latencies,
            Visits visits,
            Budget budget,
            @Value("${server.tomcat.threads.max:200}") int threads) {
        this.latencies = latencies;
        this.visits = visits;
        this.budget = budget;
        this.running = new Semaphore(Math.max(1, threads - SPARE_THREADS));
        this.errors = errors;
    }

    /** The server's own, never the client's, so an audit row's id cannot be forged. */
    static String id(HttpServletRequest request) {
        return String.valueOf(request.getAttribute(ID));
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws CloseNowException {
        String id = new UUID(
                        ThreadLocalRandom.current().nextLong(),
                        ThreadLocalRandom.current().nextLong())
                .toString();
        request.setAttribute(ID, id);
        response.setHeader(ID, id);
        response.setHeader("Cache-Control", "no-store");
        response.setHeader("X-Content-Type-Options", "nosniff");
        response.setHeader("X-Frame-Options", "DENY");
        if (request.isSecure()) {
            response.setHeader("Strict-Transport-Security", "max-age=31536000");
        }
        long start = System.nanoTime();
        MDC.put(LOG_FIELD, id);
        boolean admitted = running.tryAcquire();
        try {
            if (!admitted && !request.getRequestURI().startsWith("/actuator/")) {
                throw new Failure(
                        ErrorCode.UNAVAILABLE,
                        "The server is busy with too many requests. Nothing was changed; try again.");
            }
            checkSize(request, request.getContentLengthLong());
            // Spring would find out only when it writes the answer, after the change.
            if (OTHER_CHARSET
                    .matcher(String.join(",", Collections.list(request.getHeaders("Accept"))))
                    .find()) {
                throw Failures.ofStatus(406);
            }
            // Servlets cut a path at a raw semicolon, so DELETE /tables/c.s.t;old would drop c.s.t.
            if (request.getRequestURI().contains(";")) {
                throw Failure.invalid("A semicolon in the URL's path must be written as %3B.");
            }
            chain.doFilter(
                    request.getMethod().equals("GET")
                                    && request.getContentLengthLong() < 0
                                    && request.getHeader("Transfer-Encoding") == null
                            ? request
                            : new Bounded(request),
                    response);
        } catch (IOException | ServletException | RuntimeException e) {
            errors.write(request, response, e);
        } finally {
            if (admitted) {
                running.release();
            }
            visits.end();
            budget.release();
            MDC.remove(LOG_FIELD);
            latencies.record(request, response.getStatus(), System.nanoTime() - start);
        }
        // Ending the answer in good order would let half a CSV file pass for a whole one.
        if (request.getAttribute(ErrorWriter.BROKEN_OFF) != null) {
            throw new CloseNowException();
        }
    }

    private static void checkSize(HttpServletRequest request, long bytes) {
        if (bytes > MAX_TOKEN_BODY_BYTES && Bearers.TOKEN_ROUTES.contains(request.getRequestURI())) {
            throw new Failure(
                    ErrorCode.REQUEST_TOO_LARGE, "The request body is larger than a token route's limit of 64 KiB.");
        }
        if (bytes > MAX_BODY_BYTES) {
            throw new Failure(ErrorCode.REQUEST_TOO_LARGE, "The request body is larger than the limit of 16 MiB.");
        }
    }

    /** Counts a body as it is read, whatever length it announced. */
    private final class Bounded extends HttpServletRequestWrapper {
        private final long start = System.nanoTime();
        private long bytes;

        Bounded(HttpServletRequest request) {
            super(request);
        }

        @Override
        public ServletInputStream getInputStream() throws IOException {
            ServletInputStream body = super.getInputStream();
            return new ServletInputStream() {
                @Override
                public int read() throws IOException {
                    int value = body.read();
                    count(value < 0 ? 0 : 1);
                    return value;
                }

                @Override
                public int read(byte[] into, int offset, int length) throws IOException {
                    int read = body.read(into, offset, length);
                    count(Math.max(read, 0));
                    return read;
                }

                @Override
                public boolean isFinished() {
                    return body.isFinished();
                }

                @Override
                public boolean isReady() {
                    return body.isReady();
                }

                @Override
                public void setReadListener(ReadListener listener) {
                    body.setReadListener(listener);
                }
            };
        }

        private void count(int more) {
            bytes += more;
            checkSize(this, bytes);
            if (System.nanoTime() - start > LONGEST_UPLOAD.toNanos()) {
                throw Failure.invalid("The request body did not arrive within a minute.");
            }
            budget.reserve(Math.max(bytes, getContentLengthLong()) * MEMORY_PER_BODY_BYTE);
        }
    }
}
