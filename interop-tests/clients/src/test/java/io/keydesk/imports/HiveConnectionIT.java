package io.keydesk.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.rig.Child;
import io.keydesk.rig.Cli;
import io.keydesk.rig.Installation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the import says when no plain Hive Metastore answers. */
@Tag("soak")
class HiveConnectionIT {
    private final Cli cli = Cli.as(Installation.site().admin());

    private String fails(String url) {
        return cli.fails(1, "import", "hive", url, "--into", "never");
    }

    @Test
    void aBadUrlIsRefusedWithoutBeingRepeated() {
        assertThat(fails("thrift://user:hunter2@127.0.0.1:1"))
                .contains("thrift://HOST:PORT")
                .doesNotContain("hunter2");
        assertThat(fails("thrift://127.0.0.1:" + Child.freePort())).contains("Cannot reach");
    }

    @Test
    void aServerThatAsksForSaslIsNamedAsUnsupported() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            CompletableFuture<Void> answered = CompletableFuture.runAsync(() -> {
                try (Socket caller = server.accept()) {
                    // This is the frame with which Thrift's SASL ends a negotiation: the status ERROR, a length and a
                    // message.
                    caller.getOutputStream().write("\4\0\0\0\16Invalid status".getBytes(UTF_8));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            assertThat(fails("thrift://127.0.0.1:" + server.getLocalPort())).contains("Kerberos, SASL");
            answered.join();
        }
    }
}
