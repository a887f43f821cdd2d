package io.keydesk.table;

import static java.util.Objects.requireNonNullElse;

import io.keydesk.domain.Address;
import io.keydesk.domain.DataFormat;
import io.keydesk.domain.Failure;
import io.keydesk.domain.StoragePath;
import io.keydesk.domain.TableState;
import io.keydesk.domain.TableType;
import io.keydesk.domain.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A request for a table, checked as far as that needs no database. */
public record NewTable(
        Address address,
        TableType type,
        DataFormat format,
        @Nullable StoragePath location,
        TableState state) {
    public NewTable {
        if (type == TableType.EXTERNAL && location == null) {
            throw Failure.invalid("An EXTERNAL table needs a storage_location.");
        }
        if (type == TableType.MANAGED && format != DataFormat.DELTA) {
            throw Failure.invalid("The data_source_format of a MANAGED table must be DELTA.");
        }
    }

    public static TableState state(
            List<ColumnDraft> columns, @Nullable Map<String, String> properties, @Nullable String comment) {
        Text.check("comment", comment);
        Map<String, String> kept = new LinkedHashMap<>(requireNonNullElse(properties, Map.of()));
        // Spark posts its user's token and vended keys under these names.
        kept.keySet().removeIf(key -> key.matches("(?is)(option\\.)?fs\\..*"));
        return new TableState(ColumnDraft.complete(columns), Text.properties(kept), comment);
    }
}
