package io.keydesk.db.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.keydesk.rig.PgBouncer;
import io.keydesk.rig.Postgres;
import io.keydesk.rig.Tools;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.TransactionTemplate;

/** Sends each kind of statement through a real PgBouncer, to a database whose defaults are not those that the server needs. */
@Tag("database")
@EnabledIfSystemProperty(named = "test.pgbouncer", matches = "true", disabledReason = "bin/soak pgbouncer runs it")
class PoolerConnectionTest {
    private static final String SETTINGS = """
            select concat_ws(', ', current_setting('lock_timeout'), current_setting('idle_in_transaction_session_timeout'),
                current_setting('transaction_isolation'), current_setting('jit'))""";

    private static Postgres postgres;

    private final PgBouncer pooler = PgBouncer.withSessions(1, postgres);
    private final HikariDataSource pool = new HikariDataSource();
    private final JdbcTemplate sql = new JdbcTemplate(pool);
    private final TransactionTemplate transaction = new TransactionTemplate(new DataSourceTransactionManager(pool));

    @BeforeAll
    static void startPostgres() {
        postgres = Tools.need("PostgreSQL", Postgres.start());
        postgres.sql("create table note (id integer primary key, text varchar)");
        postgres.sql("alter database postgres set default_transaction_isolation = 'repeatable read'");
    }

    @AfterAll
    static void stopPostgres() {
        postgres.close();
    }

    @BeforeEach
    void connect() {
        postgres.sql("delete from note");
        pool.setJdbcUrl(pooler.url());
        pool.setUsername(Postgres.USER);
        pool.setMaximumPoolSize(1);
        pool.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
        pool.setDataSource(PostgresDatabase.of(pool, Duration.ofMillis(200)));
    }

    @AfterEach
    void disconnect() {
        pool.close();
        pooler.close();
    }

    @Test
    void everyTransactionHasTheSettingsAndTheNextClientHasNone() {
        String wanted = "200ms, 15s, read committed, off";
        for (int id = 0; id < 10; id++) {
            assertThat(transaction.<String>execute(status -> sql.queryForObject(SETTINGS, String.class)))
                    .isEqualTo(wanted);
            sql.update("insert into note values (?, (" + SETTINGS + "))", id);
            assertThat(sql.queryForObject("select text from note where id = ?", String.class, id))
                    .isEqualTo(wanted);
        }
        JdbcTemplate neighbour = new JdbcTemplate(new DriverManagerDataSource(pooler.url(), Postgres.USER, ""));
        assertThat(neighbour.queryForObject(SETTINGS, String.class)).isEqualTo("0, 0, repeatable read, on");
        assertThat(neighbour.queryForList("select statement from pg_prepared_statements"))
                .isEmpty();
    }

    @Test
    void noKindOfStatementWaitsLongForALock() throws SQLException {
        try (Connection holder = DriverManager.getConnection(postgres.url(), Postgres.USER, "")) {
            holder.setAutoCommit(false);
            holder.createStatement().execute("lock table note");
            for (Runnable statement : eachKindOfStatement()) {
                assertThatThrownBy(statement::run).rootCause().hasMessageContaining("lock timeout");
            }
        }
        eachKindOfStatement().forEach(Runnable::run);
    }

    @Test
    void noKindOfStatementGetsAnAnswerFromAStandby() {
        eachKindOfStatement().forEach(Runnable::run);
        try (Postgres standby = postgres.newStandby()) {
            pooler.pointAt(standby);
            for (Runnable statement : eachKindOfStatement()) {
                assertThatThrownBy(statement::run).hasRootCauseInstanceOf(PrimaryCheck.NotPrimaryException.class);
            }
            standby.promote();
            eachKindOfStatement().forEach(Runnable::run);
        }
    }

    private List<Runnable> eachKindOfStatement() {
        return List.of(
                () -> sql.queryForList("select text from note where id = ?", 1),
                () -> sql.queryForList("select text from note"),
                () -> sql.queryForList("with found as (select text from note where id = ?) select * from found", 1),
                () -> sql.update("delete from note where id = ?", 1),
                () -> sql.batchUpdate("delete from note where id = ?", List.of(new Object[] {1}, new Object[] {2})),
                () -> transaction.executeWithoutResult(
                        status -> sql.queryForList("select text from note where id = ?", 1)));
    }

    @Test
    void aWriteOutsideATransactionIsCommittedAtOnceAndAFailedOneSpoilsNothing() {
        sql.update("insert into note values (?, 'first')", 1);
        assertThat(postgres.sql("select text from note")).isEqualTo("first");

        assertThatThrownBy(() -> sql.update("insert into note values (?, 'second')", 1))
                .isInstanceOf(DuplicateKeyException.class);
        transaction.executeWithoutResult(status -> {
            sql.update("insert into note values (?, 'rolled back')", 2);
            status.setRollbackOnly();
        });

        assertThat(sql.queryForList("select text from note", String.class)).containsExactly("first");
    }

    @Test
    void aSessionCannotBeChangedThroughJdbc() throws SQLException {
        try (Connection connection = pool.getConnection()) {
            assertThatThrownBy(() -> connection.setSchema("other")).hasMessageContaining("pooler");
        }
    }
}
