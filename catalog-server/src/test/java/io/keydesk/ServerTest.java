package io.keydesk;

import io.keydesk.identitystub.IdentityStub;
import io.keydesk.rig.Api;
import io.keydesk.rig.Child;
import io.keydesk.rig.IamProxy;
import io.keydesk.rig.Minio;
import io.keydesk.rig.PgBouncer;
import io.keydesk.rig.Postgres;
import io.keydesk.rig.Reply;
import io.keydesk.rig.Scratch;
import io.keydesk.rig.Site;
import io.keydesk.rig.Tools;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/** The real server over HTTP, shared by all tests. With the postgresql profile they run a second time on PostgreSQL. */
@Tag("database")
public abstract class ServerTest {
    protected static final Site site = new Site(Child.freePort());
    protected static final FakeSts sts = new FakeSts();
    protected static final IdentityStub secondIssuer = Site.newIdentityProvider(0);
    protected static final IdentityStub entraId = Site.newIdentityProvider(0);
    protected static final IdentityStub okta = Site.newIdentityProvider(0);
    protected static final int LATE_ISSUER_PORT = Child.freePort();
    protected static final Api admin = site.admin();

    protected static final Path AUDIT_LOG = site.dataDir().resolveSibling("audit.log");

    protected static final String AWS_BUCKET = "aws";
    private static final Optional<Minio> MINIO = Minio.start();
    private static final Optional<IamProxy> AWS = MINIO.map(IamProxy::new);
    private static final ConfigurableApplicationContext SERVER = start();

    private static ConfigurableApplicationContext start() {
        site.with(sts.settings(0));
        MINIO.ifPresent(minio -> site.with(minio.settings(1)));
        MINIO.ifPresent(minio -> minio.createBucket(AWS_BUCKET));
        AWS.ifPresent(aws -> site.with(aws.settings(2, AWS_BUCKET)));
        site.with(List.of(
                "--keydesk.auth.issuers[1].url=" + secondIssuer.url(),
                "--keydesk.auth.issuers[1].audience=other,keydesk",
                "--keydesk.auth.issuers[1].principal-claim=upn",
                "--keydesk.auth.issuers[2].url=http://127.0.0.1:" + LATE_ISSUER_PORT,
                "--keydesk.auth.issuers[2].audience=keydesk",
                "--keydesk.auth.issuers[3].url=" + entraId.url(),
                "--keydesk.auth.issuers[3].audience=keydesk",
                "--keydesk.auth.issuers[3].principal-claim=preferred_username",
                "--keydesk.auth.issuers[3].subject-claim=oid",
                "--keydesk.auth.issuers[4].url=" + okta.url(),
                "--keydesk.auth.issuers[4].audience=keydesk",
                "--keydesk.auth.issuers[4].subject-claim=uid",
                "--keydesk.auth.issuers[4].scopes=openid,groups",
                "--keydesk.audit.log-file=" + AUDIT_LOG,
                "--keydesk.reconciliation.safety-age=1s",
                "--spring.main.register-shutdown-hook=false"));
        Optional.ofNullable(System.getProperty("test.cache"))
                .ifPresent(size -> site.with(List.of("--keydesk.cache.max-size=" + size)));
        if ("postgresql".equals(System.getProperty("test.database"))) {
            Postgres postgres =
                    Postgres.start().orElseThrow(() -> new IllegalStateException("initdb is not on the PATH"));
            site.with(
                    Boolean.getBoolean("test.pgbouncer")
                            ? PgBouncer.thatForgetsSessions(postgres).settings()
                            : postgres.settings());
        }
        ConfigurableApplicationContext server = KeydeskServer.start(site.flags().toArray(String[]::new));
        Scratch.closeAtExit(server);
        return server;
    }

    protected static Minio minio() {
        return Tools.need("MinIO", MINIO);
    }

    /** The store of the bucket {@value #AWS_BUCKET}, which judges requests as IAM does. */
    protected static IamProxy aws() {
        return Tools.need("MinIO", AWS);
    }

    protected static <T> T bean(Class<T> type) {
        return SERVER.getBean(type);
    }

    protected static ConfigurableApplicationContext server() {
        return SERVER;
    }

    protected static JdbcTemplate sql() {
        return bean(JdbcTemplate.class);
    }

    protected static String id(Reply table) {
        return table.ok().required("table_id").asString();
    }

    /** Changes whenever a governance change commits. */
    protected static long epoch() {
        return sql().queryForObject("select epoch from clock", Long.class);
    }

    /** Counts the threads that are inside a method, which is given as {@code Class.method}. */
    protected static long threadsIn(String method) {
        return Thread.getAllStackTraces().values().stream()
                .filter(stack -> Arrays.stream(stack)
                        .anyMatch(frame -> (frame.getClassName() + "." + frame.getMethodName()).endsWith(method)))
                .count();
    }

    /** Locks the rows of a query, as another replica might, until the connection is rolled back or closed. */
    protected static Connection lock(String query, Object... parameters) throws SQLException {
        Connection connection = bean(DataSource.class).getConnection();
        connection.setAutoCommit(false);
        try (PreparedStatement statement = connection.prepareStatement(query + " for update")) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            statement.executeQuery().close();
        }
        return connection;
    }

    protected static void eventually(Runnable assertion) {
        for (int attempt = 0; attempt < 200; attempt++) {
            try {
                assertion.run();
                return;
            } catch (AssertionError notYet) {
                LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
            }
        }
        assertion.run();
    }

    /** One field of every item of a list, following its page tokens. */
    protected static List<String> pages(Api caller, String path, String list, String field) {
        List<String> all = new ArrayList<>();
        String token = "";
        do {
            Reply page = caller.get(path + "&page_token=" + token);
            all.addAll(page.each(list, field));
            token = page.json().path("next_page_token").asString("");
        } while (!token.isEmpty());
        return all;
    }
}
