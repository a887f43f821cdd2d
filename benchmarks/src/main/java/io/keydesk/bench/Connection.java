package io.keydesk.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.message.MessageSupport;
import org.apache.hc.core5.io.Closer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One keep-alive connection, for one thread. It checks every answer, and never retries. */
final class Connection implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final long IDLE = Long.MIN_VALUE;
    private static final Http1Config BUFFERS =
            Http1Config.custom().setBufferSize(64 * 1024).build();

    private final URI origin;
    private byte[] buffer = new byte[16 * 1024];
    private @Nullable DefaultBHttpClientConnection http;
    private volatile Socket socket = new Socket(Proxy.NO_PROXY);
    private volatile long askedAt = IDLE;
    private volatile boolean gaveUp;

    Connection(String url) {
        origin = URI.create(url);
    }

    /** Returns the body with a character for each byte, which costs one copy and lets searches use intrinsics. */
    String send(Call call) {
        int status;
        String body;
        askedAt = System.nanoTime();
        try {
            DefaultBHttpClientConnection open = http == null ? connect() : http;
            open.sendRequestHeader(call.request());
            if (call.request().getEntity() != null) {
                open.sendRequestEntity(call.request());
            }
            open.flush();
            ClassicHttpResponse response = open.receiveResponseHeader();
            status = response.getCode();
            body = MessageSupport.canResponseHaveBody(response) ? read(open, response) : "";
            Header connection = response.getFirstHeader("Connection");
            if (connection != null && "close".equalsIgnoreCase(connection.getValue())) {
                close();
            }
        } catch (IOException | HttpException e) {
            throw call.failed(gaveUp ? "got no answer in " + PATIENCE.toSeconds() + " seconds." : "failed with " + e);
        } finally {
            askedAt = IDLE;
        }
        if ((status != 200 && status != 201) || !call.quick().test(body)) {
            throw wrong(call, status, body);
        }
        return body;
    }

    JsonNode sendAndParse(Call call) {
        String body = send(call);
        try {
            JsonNode json = JsonMapper.shared().readTree(body.getBytes(ISO_8859_1));
            if (call.full().test(json)) {
                return json;
            }
        } catch (JacksonException e) {
            throw call.failed("its answer could not be read: " + e.getOriginalMessage());
        }
        throw wrong(call, 200, body);
    }

    /** For another thread to call. A timeout on the socket would add two system calls to every read. */
    void giveUpIfStuck() {
        long since = askedAt;
        if (since != IDLE && System.nanoTime() - since > PATIENCE.toNanos()) {
            gaveUp = true;
            Closer.closeQuietly(socket);
        }
    }

    private static RunFailed wrong(Call call, int status, String body) {
        return call.failed("got HTTP " + status + ": " + body.substring(0, Math.min(body.length(), 400)));
    }

    private String read(DefaultBHttpClientConnection open, ClassicHttpResponse response)
            throws IOException, HttpException {
        open.receiveResponseEntity(response);
        int length = 0;
        try (InputStream body = response.getEntity().getContent()) {
            while (true) {
                length += body.readNBytes(buffer, length, buffer.length - length);
                if (length < buffer.length) {
                    return new String(buffer, 0, length, ISO_8859_1);
                }
                buffer = Arrays.copyOf(buffer, 2 * length);
            }
        }
    }

    private DefaultBHttpClientConnection connect() throws IOException {
        boolean tls = origin.getScheme().equals("https");
        int usualPort = tls ? 443 : 80;
        int port = origin.getPort() < 0 ? usualPort : origin.getPort();
        Socket plain = new Socket(Proxy.NO_PROXY);
        socket = plain;
        plain.setTcpNoDelay(true);
        plain.connect(new InetSocketAddress(origin.getHost(), port));
        http = new DefaultBHttpClientConnection(BUFFERS);
        http.bind(tls ? secure(plain, port) : plain);
        return http;
    }

    private Socket secure(Socket plain, int port) throws IOException {
        SSLSocket secure = (SSLSocket)
                ((SSLSocketFactory) SSLSocketFactory.getDefault()).createSocket(plain, origin.getHost(), port, true);
        SSLParameters parameters = secure.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        secure.setSSLParameters(parameters);
        return secure;
    }

    @Override
    public void close() {
        http = null;
        Closer.closeQuietly(socket);
    }
}
