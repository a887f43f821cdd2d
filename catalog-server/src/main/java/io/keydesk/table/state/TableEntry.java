package io.keydesk.table.state;

import io.keydesk.core.Stamp;
import io.keydesk.namespace.ObjectEntry;

/** A table with its columns and properties. */
public record TableEntry(ObjectEntry entry, TableState state) {
    /** A filtered copy always has its own state, whatever a use case has read for the table. */
    public TableEntry {
        FilteredCopy copy = entry.securable().details(TableDetails.class).copy();
        state = copy == null ? state : copy.state();
    }

    public TableDetails details() {
        return entry.securable().details(TableDetails.class);
    }

    /** Returns the later of the table's last change of governance and its last change of metadata. */
    public Stamp updated() {
        Stamp governed = entry.securable().updated();
        TableState.Revision revision = state.revision();
        return revision != null && revision.stamp().at().isAfter(governed.at()) ? revision.stamp() : governed;
    }
}
