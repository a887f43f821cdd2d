package io.keydesk.store;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

@Entity
@jakarta.persistence.Table(name = "former_name")
class FormerNameRow {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    Long id;

    UUID objectId;

    @Nullable
    UUID parentId;

    String name;
    byte[] foldedName;

    @Nullable
    Instant droppedAt;

    Instant endedAt;
}
