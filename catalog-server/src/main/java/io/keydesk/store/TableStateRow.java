package io.keydesk.store;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.UUID;

@Entity
@jakarta.persistence.Table(name = "table_state")
class TableStateRow {
    @Id
    UUID tableId;

    long version;
    String state;
}
