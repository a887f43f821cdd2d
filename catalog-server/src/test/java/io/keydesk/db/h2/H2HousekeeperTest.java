package io.keydesk.db.h2;

import static io.keydesk.db.h2.H2Housekeeper.IDLE_ROUNDS_UNTIL_REST;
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
    private final HikariDataSource pool = new HikariDataSource();
    private final JdbcTemplate sql = new JdbcTemplate(pool);
    private final H2Housekeeper housekeeper = new H2Housekeeper(pool, event -> {});
    private File file;

    @BeforeEach
    void open(@TempDir Path folder) {
        file = folder.resolve("db.mv.db").toFile();
        pool.setDataSource(H2Database.recovered("jdbc:h2:file:" + folder.resolve("db")));
        pool.setConnectionInitSql("set write_delay 0; set retention_time 0");
    }

    @AfterEach
    void close() {
        pool.close();
    }

    /** Returns the file's size. */
    private long makeHalfEmpty() {
        for (String table : new String[] {"dropped", "kept"}) {
            sql.execute("create table " + table + " (id int primary key, filling varchar)");
            sql.execute("insert into " + table + " select x, repeat('x', 10000) from system_range(1, 400)");
        }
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

        runRounds(2 * IDLE_ROUNDS_UNTIL_REST);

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
}
