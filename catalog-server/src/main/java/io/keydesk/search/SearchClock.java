package io.keydesk.search;

import io.keydesk.db.ConnectionPool;
import io.keydesk.db.cache.SharedRead;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import org.springframework.stereotype.Component;

/** Reads the version that the search text has reached. Searches that arrive together share the statement. */
@Component
class SearchClock {
    private static final Duration MAX_WAIT_FOR_PREVIOUS_READ = Duration.ofMillis(20);

    private final ConnectionPool pool;
    private final SharedRead<Void, Long> shared = new SharedRead<>(1, MAX_WAIT_FOR_PREVIOUS_READ, noKeys -> read());

    SearchClock(ConnectionPool pool) {
        this.pool = pool;
    }

    /** The version is from a statement that began after this call. */
    long version() {
        try {
            return shared.read(null);
        } catch (SQLException | InterruptedException e) {
            throw SharedRead.unavailable(e);
        }
    }

    /** The statement serves every search that waits, so it counts against nobody's share of the pool. */
    private long read() throws SQLException {
        try (Connection connection = SharedRead.withTimeout(pool.getConnectionAtOnce());
                PreparedStatement query = connection.prepareStatement("select version from search_clock where id = 1");
                ResultSet row = query.executeQuery()) {
            row.next();
            return row.getLong(1);
        }
    }
}
