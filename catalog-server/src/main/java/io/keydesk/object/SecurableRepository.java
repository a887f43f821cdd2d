package io.keydesk.object;

import jakarta.persistence.LockModeType;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

/** Reads the rows of objects. A query finds dropped ones too, unless it tests the slot or the time of the drop. */
interface SecurableRepository extends Repository<SecurableRow, UUID> {

    Optional<SecurableRow> findByParentIdIsNull();

    List<SecurableRow> findByIdInAndDroppedAtIsNull(Collection<UUID> ids);

    boolean existsByParentIdAndNameSpaceAndSlot(UUID parent, String nameSpace, UUID slot);

    boolean existsByDependsOnAndDroppedAtIsNull(UUID id);

    boolean existsByFormatIdAndDroppedAtIsNull(UUID formatId);

    Optional<SecurableRow> findByIdAndRetainedTrue(UUID id);

    List<SecurableRow> findByFormatIdAndDroppedAtIsNotNullOrderByDroppedAtDesc(UUID formatId);

    @Lock(LockModeType.PESSIMISTIC_WRITE)
    @Query("select s.details from SecurableRow s where s.id = :id and s.droppedAt is null")
    Optional<String> lockDetails(UUID id);

    List<SecurableRow> findByIdIn(Collection<UUID> ids);

    List<SecurableRow> findByDependsOnAndDroppedAtIsNullAndCreatedAtBefore(UUID id, Instant time, Limit limit);
}
