package io.keydesk.store;

import io.keydesk.domain.DataContract;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Descriptions and tables of contracts. */
@Component
public class ContractNotes {
    private final JdbcTemplate sql;

    ContractNotes(JdbcTemplate sql) {
        this.sql = sql;
    }

    public void add(UUID schemaId, String key, DataContract.Note note) {
        sql.update("insert into contract_note values (?, ?, ?)", schemaId, key, StoredJson.write(note));
    }

    /** By {@link DataContract#key}. */
    public Map<String, DataContract.Note> of(UUID schemaId) {
        return sql
                .query(
                        "select contract, details from contract_note where schema_id = ?",
                        (row, number) ->
                                Map.entry(row.getString(1), StoredJson.read(row.getString(2), DataContract.Note.class)),
                        schemaId)
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
