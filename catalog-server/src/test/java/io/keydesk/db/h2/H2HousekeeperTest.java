package io.keydesk.db.h2;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import java.io.File;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;

class H2HousekeeperTest {

    @Test
    void anIdleFileThatIsHalfEmptyShrinks(@TempDir Path folder) {
        File file = folder.resolve("db.mv.db").toFile();
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setDataSource(H2Database.recovered("jdbc:h2:file:" + folder.resolve("db")));
            pool.setConnectionInitSql("set write_delay 0; set retention_time 0");
            JdbcTemplate sql = new JdbcTemplate(pool);
            for (String table : new String[] {"dropped", "kept"}) {
                sql.execute("create table " + table + " (id int primary key, filling varchar)");
                sql.execute("insert into " + table + " select x, repeat('x', 10000) from system_range(1, 400)");
            }
            sql.execute("drop table dropped");
            long before = file.length();

            H2Housekeeper housekeeper = new H2Housekeeper(pool, event -> {});
            for (int round = 0; round < 20; round++) {
                housekeeper.runRound();
            }

            assertThat(file.length()).isLessThan(before * 3 / 4);
            assertThat(sql.queryForObject("select sum(length(filling)) from kept", Long.class))
                    .isEqualTo(4_000_000);
        }
    }
}
