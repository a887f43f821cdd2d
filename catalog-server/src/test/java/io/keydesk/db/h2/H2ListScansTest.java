package io.keydesk.db.h2;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

class H2ListScansTest {
    private static final String LIMITED = "select id from item where box = any(array[1, 2]) limit ?";

    private final String url = "jdbc:h2:mem:" + UUID.randomUUID();
    private Connection connection;
    private JdbcTemplate sql;

    private static JdbcTemplate on(Connection connection) {
        return new JdbcTemplate(new SingleConnectionDataSource(connection, true));
    }

    @BeforeEach
    void fillTwoBoxes() throws SQLException {
        connection = H2Database.recovered(url).getConnection();
        sql = on(connection);
        sql.execute("create table item (id int primary key, box int); create index by_box on item (box)");
        sql.execute("insert into item values (1, 1), (2, 1), (3, 1), (4, 2)");
    }

    @AfterEach
    void close() throws SQLException {
        connection.close();
    }

    private static List<Integer> allAfterOne(JdbcTemplate sql, String query) {
        assertThat(sql.queryForList(query, Integer.class, 1)).containsExactly(1);
        return sql.queryForList(query, Integer.class, 10);
    }

    @ParameterizedTest
    @ValueSource(strings = {LIMITED, "select id from item where box IN (1, 2) fetch first ? rows only"})
    void aQueryThatStoppedAtItsLimitStartsAfresh(String query) {
        assertThat(allAfterOne(sql, query)).containsExactly(1, 2, 3, 4);
    }

    @Test
    void aRowThatWasDeletedSinceAnEarlierRunDoesNotExist() {
        String query = "select exists (select 1 from item where box in (?, 7))";
        assertThat(sql.queryForObject(query, Boolean.class, 1)).isTrue();
        sql.update("delete from item");
        assertThat(sql.queryForObject(query, Boolean.class, 1)).isFalse();
    }

    /** Once this fails, H2 has been corrected, and {@link H2ListScans} can go. */
    @Test
    void h2ByItselfGoesOnWithTheEarlierScan() throws SQLException {
        try (Connection plain = DriverManager.getConnection(url, "sa", "")) {
            assertThat(allAfterOne(on(plain), LIMITED)).containsExactly(2, 3, 1, 2, 3, 4);
        }
    }
}
