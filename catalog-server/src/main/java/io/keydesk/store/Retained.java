package io.keydesk.store;

import static java.util.Objects.requireNonNull;

import io.keydesk.domain.StoragePath;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Repository;

/** Tables that were dropped with their files kept. Their managed folders stay claimed until a register takes them over. */
@Repository
public class Retained {
    /** @param formerOwner null if it had none when it was dropped */
    public record Table(
            UUID id, List<StoragePath> folders, @Nullable UUID formerOwner) {}

    private final SecurableRows securables;
    private final Claims claims;
    private final ClaimRows claimRows;
    private final GrantRows grants;

    Retained(SecurableRows securables, Claims claims, ClaimRows claimRows, GrantRows grants) {
        this.securables = securables;
        this.claims = claims;
        this.claimRows = claimRows;
        this.grants = grants;
    }

    public void mark(UUID droppedId) {
        securables.retain(droppedId);
    }

    public Optional<Table> at(StoragePath path) {
        return claims.holderOf(Claims.Purpose.DATA, path)
                .flatMap(securables::findByIdAndRetainedTrue)
                .flatMap(this::table);
    }

    public Optional<Table> withFormatId(@Nullable UUID formatId) {
        return Stream.ofNullable(formatId)
                .flatMap(id -> securables.findByFormatIdAndRetainedTrue(id).stream())
                .flatMap(row -> table(row).stream())
                .findFirst();
    }

    public void handOver(Table table, UUID heir) {
        claimRows.handOver(table.id(), heir);
    }

    private Optional<Table> table(SecurableRow row) {
        List<StoragePath> folders = row.value().folders().stream()
                .filter(folder -> claimRows.existsBySecurableIdAndPath(row.id, folder.key()))
                .toList();
        return folders.isEmpty()
                ? Optional.empty()
                : Optional.of(new Table(
                        row.id,
                        folders,
                        grants.ownerUntil(row.id, requireNonNull(row.droppedAt)).orElse(null)));
    }
}
