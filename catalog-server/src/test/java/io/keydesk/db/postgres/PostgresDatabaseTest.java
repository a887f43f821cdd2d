package io.keydesk.db.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.keydesk.rig.Child;
import io.keydesk.rig.Postgres;
import io.keydesk.rig.Tools;
import io.keydesk.settings.BadSetting;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Properties;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** Checks which host a connection goes to, and how it is set up. FailoverIT and PgBouncerIT, in bin/soak, try the whole server. */
class PostgresDatabaseTest {
    private static PostgresDatabase database(String url) {
        return database(url, Postgres.USER, "");
    }

    private static PostgresDatabase database(String url, String user, String password) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        pool.setUsername(user);
        pool.setPassword(password);
        return PostgresDatabase.of(pool, Duration.ofSeconds(10));
    }

    private static String show(DataSource database, String setting) {
        return new JdbcTemplate(database).queryForObject("show " + setting, String.class);
    }

    @Test
    void connectionsGoToThePrimaryAndStayWithIt() throws SQLException {
        try (Postgres first = Tools.need("PostgreSQL", Postgres.start());
                Postgres second = first.newStandby()) {
            PostgresDatabase database =
                    database("jdbc:postgresql://" + second.address() + "," + first.address() + "/postgres");
            assertThat(show(database, "port")).isEqualTo(String.valueOf(first.port()));
            assertThatThrownBy(database(second.url())::getConnection)
                    .isInstanceOf(PrimaryCheck.NotPrimaryException.class);

            second.promote();
            assertThat(show(database, "port")).isEqualTo(String.valueOf(first.port()));

            assertStaysWithAPrimaryThatIsFull(first, second);

            try (Connection toTheOldPrimary = database.getConnection()) {
                first.sql("alter database postgres set default_transaction_read_only = on");
                assertThat(show(database, "port")).isEqualTo(String.valueOf(second.port()));
                Child.until(() -> isClosed(toTheOldPrimary));
            }
        }
    }

    private static void assertStaysWithAPrimaryThatIsFull(Postgres primary, Postgres other) {
        primary.sql("create role app login");
        other.sql("create role app login");
        PostgresDatabase database =
                database("jdbc:postgresql://" + primary.address() + "," + other.address() + "/postgres", "app", "");
        assertThat(show(database, "port")).isEqualTo(String.valueOf(primary.port()));

        primary.sql("alter role app connection limit 0");

        assertThatThrownBy(database::getConnection).hasMessageContaining("too many connections");
    }

    @Test
    void aConnectionHasTheServersSettingsAndTheOptionsOfTheUrl() throws SQLException {
        try (Postgres postgres = Tools.need("PostgreSQL", Postgres.start())) {
            PostgresDatabase database = database(postgres.url());
            postgres.sql("alter database postgres set default_transaction_isolation = serializable");
            assertThat(show(database, "transaction_isolation")).isEqualTo("read committed");
            assertThat(show(database, "lock_timeout")).isEqualTo("10s");
            assertThat(show(database, "jit")).isEqualTo("off");
            assertThat(show(database, "idle_in_transaction_session_timeout")).isEqualTo("15s");
            assertThat(show(database.forMigrations(), "idle_in_transaction_session_timeout"))
                    .isEqualTo("1h");

            HikariDataSource pool = new HikariDataSource();
            pool.setJdbcUrl(postgres.url());
            pool.setUsername(Postgres.USER);
            pool.setSchema("governance");
            pool.setConnectionInitSql("set work_mem = '7MB'");
            DataSource migrations =
                    PostgresDatabase.of(pool, Duration.ofSeconds(10)).forMigrations();
            assertThat(show(migrations, "search_path")).isEqualTo("governance");
            assertThat(show(migrations, "work_mem")).isEqualTo("7MB");

            PostgresDatabase withOptions = database(postgres.url() + "?ApplicationName=a%20b&socketTimeout=7");
            assertThat(show(withOptions, "application_name")).isEqualTo("a b");
            try (Connection connection = withOptions.getConnection()) {
                assertThat(connection.getNetworkTimeout()).isEqualTo(7000);
            }

            postgres.sql("create role app login password 'a&b c'");
            postgres.sql(
                    "copy (values ('host all app 127.0.0.1/32 scram-sha-256'), ('host all all 127.0.0.1/32 trust')) to '"
                            + postgres.sql("show hba_file") + "'");
            postgres.sql("select pg_reload_conf()");
            Child.until(() -> postgres.log().contains("reloading configuration"));
            assertThat(show(database(postgres.url(), "app", "a&b c"), "session_authorization"))
                    .isEqualTo("app");
            assertThatThrownBy(database(postgres.url(), "app", "wrong")::getConnection)
                    .hasMessageContaining("password authentication failed");
        }
    }

    private static boolean isClosed(Connection connection) {
        try {
            return connection.isClosed();
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql:keydesk                                  | localhost:5432
            jdbc:postgresql://a,b:6432/keydesk                       | a:5432 b:6432
            jdbc:postgresql://[::1]:1,b/keydesk?targetServerType=any | [::1]:1 b:5432
            """)
    void eachHostOfAUrlIsFound(String url, String hosts) {
        assertThat(new PostgresUrl(url, new Properties()).hosts()).containsExactly(hosts.split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            127.0.0.1/keydesk?password=hunter2&targetServerType=secondary       | never reads from a standby
            127.0.0.1/keydesk?password=hunter2&targetServerType=preferSecondary | never reads from a standby
            127.0.0.1:port/keydesk?password=hunter2                             | must have the form
            """)
    void aUrlThatCannotWorkIsRefused(String rest, String reason) {
        assertThatThrownBy(() -> new PostgresUrl("jdbc:postgresql://" + rest, new Properties()))
                .isInstanceOf(BadSetting.class)
                .hasMessageContaining(reason)
                .hasMessageNotContaining("hunter2");
    }
}
