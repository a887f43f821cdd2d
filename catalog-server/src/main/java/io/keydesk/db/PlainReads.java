package io.keydesk.db;

import jakarta.persistence.EntityManager;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Reads the table of a JPA entity with plain SQL, for the frequent reads in which JPA would cost more than the statement. */
@Component
public class PlainReads {

    private final JdbcTemplate sql;
    private final EntityManager entities;

    PlainReads(JdbcTemplate sql, EntityManager entities) {
        this.sql = sql;
        this.entities = entities;
    }

    /** Inside a transaction, the query finds what that has written through JPA. */
    public <R> List<R> query(String query, RowMapper<R> mapper, Object... values) {
        if (TransactionSynchronizationManager.isActualTransactionActive()) {
            entities.flush();
        }
        return sql.query(query, mapper, values);
    }
}
