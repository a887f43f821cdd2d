package io.keydesk.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class H2RecoveryTest {
    /** A copy of the open file is what kill -9 leaves. Without the recovery, most of these copies lose commits. */
    @Test
    void everyCommitIsFoundInAFileThatReusesItsSpace(@TempDir Path folder) throws IOException, SQLException {
        Random random = new Random(1);
        try (Connection live = DriverManager.getConnection("jdbc:h2:file:" + folder.resolve("live"));
                Statement sql = live.createStatement()) {
            sql.execute("set write_delay 0; set retention_time 0");
            sql.execute("create table commits (id int); create table churn (id int primary key, text varchar)");
            for (int commit = 1; commit <= 60; commit++) {
                for (int i = random.nextInt(10); i >= 0; i--) {
                    sql.execute("merge into churn values (%d, repeat('x', %d))"
                            .formatted(random.nextInt(50), random.nextInt(9000)));
                }
                sql.execute("insert into commits values (1)");
                Files.copy(folder.resolve("live.mv.db"), folder.resolve(commit + ".mv.db"));

                String url = "jdbc:h2:file:" + folder.resolve(String.valueOf(commit)) + ";MAX_COMPACT_TIME=0";
                H2Recovery.prepare(url);
                try (Connection crashed = DriverManager.getConnection(url);
                        ResultSet count = crashed.createStatement().executeQuery("select count(*) from commits")) {
                    assertThat(count.next()).isTrue();
                    assertThat(count.getInt(1)).isEqualTo(commit);
                }
            }
        }
    }
}
