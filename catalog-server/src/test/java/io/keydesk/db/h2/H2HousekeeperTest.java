package io.keydesk.db.h2;

import static io.keydesk.db.h2.H2Housekeeper.IDLE_ROUNDS_UNTIL_REST;
import static io.keydesk.db.h2.H2Housekeeper.MAX_ROUNDS_WITHOUT_SHRINKING;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import java.io.File;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;

class H2HousekeeperTest {
    private static final int ROUNDS_TO_FINISH = IDLE_ROUNDS_UNTIL_REST + 2 * MAX_ROUNDS_WITHOUT_SHRINKING;

    private final HikariDataSource pool = new HikariDataSource();
    private final JdbcTemplate sql = new JdbcTemplate(pool);
    private final H2Housekeeper housekeeper = new H2Housekeeper(pool, event -> {});
    private H2Database database;
    private File file;

    @BeforeEach
    void open(@TempDir Path folder) {
        file = folder.resolve("db.mv.db").toFile();
        database = H2Database.recovered("jdbc:h2:file:" + folder.resolve("db"));
        pool.setDataSource(database);
        pool.setConnectionInitSql("set write_delay 0; set retention_time 0");
    }

    @AfterEach
    void close() {
        pool.close();
    }

    private void createTable(String name, int rows, int bytesPerRow) {
        sql.execute("create table " + name + " (id int primary key, filling varchar)");
        sql.update("insert into " + name + " select x, repeat('x', ?) from system_range(1, ?)", bytesPerRow, rows);
    }

    /** Returns the file's size. */
    private long makeHalfEmpty() {
        createTable("dropped", 400, 10_000);
        createTable("kept", 400, 10_000);
        sql.execute("drop table dropped");
        return file.length();
    }

    private void runRounds(int count) {
        for (int round = 0; round < count; round++) {
            housekeeper.runRound();
        }
    }

    @Test
    void aHalfEmptyFileShrinksAtRest() {
        long before = makeHalfEmpty();

        runRounds(ROUNDS_TO_FINISH);

        assertThat(file.length()).isLessThan(before * 3 / 4);
        assertThat(sql.queryForObject("select sum(length(filling)) from kept", Long.class))
                .isEqualTo(4_000_000);
    }

    @Test
    void aHalfEmptyFileIsNotMovedBetweenOccasionalCommits() {
        long before = makeHalfEmpty();

        for (int commit = 0; commit < 10; commit++) {
            sql.update("insert into kept values (?, '')", -commit);
            runRounds(4);
        }

        assertThat(file.length()).isGreaterThan(before * 3 / 4);
    }

    @Test
    void aFileThatCannotShrinkIsLeftAlone() {
        createTable("early", 100, 10_000);
        createTable("small", 100, 10_000);
        createTable("dropped", 1, 30_000_000);
        createTable("too_large_to_move", 1, 40_000_000);
        sql.execute("drop table early; drop table dropped");
        runRounds(ROUNDS_TO_FINISH);
        long version = database.store().orElseThrow().getCurrentVersion();

        runRounds(3);

        assertThat(database.store().orElseThrow().getCurrentVersion()).isEqualTo(version);
    }
}
