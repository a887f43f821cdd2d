package io.keydesk.history;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.UUID;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;

/** Lets a JPQL query read where an object lay until a time. {@link FormerNameStore} writes these rows. */
@Entity
@Immutable
@Table(name = "former_name")
class FormerNameRow {
    @Id
    long id;

    UUID objectId;

    @Nullable
    UUID parentId;

    Instant endedAt;
}
