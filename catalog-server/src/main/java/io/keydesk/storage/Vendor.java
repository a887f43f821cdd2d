package io.keydesk.storage;

import static java.util.Objects.requireNonNullElse;

import io.keydesk.access.Authorized;
import io.keydesk.access.Caller;
import io.keydesk.access.Gate;
import io.keydesk.access.Operation;
import io.keydesk.audit.AuditEvent;
import io.keydesk.audit.AuditTrail;
import io.keydesk.domain.Details;
import io.keydesk.domain.Kind;
import io.keydesk.domain.StoragePath;
import io.keydesk.settings.Settings;
import io.keydesk.store.Claims;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Service;

/** Hands out keys. Each one is authorized and audited, whether or not it was cached. */
@Service
public class Vendor {
    private static final Set<Kind> TABLES = Set.of(Kind.TABLE, Kind.STAGING_TABLE);

    private final Gate gate;
    private final Locations locations;
    private final Claims claims;
    private final ObjectStores stores;
    private final AuditTrail audit;
    private final Duration ttl;

    Vendor(Gate gate, Locations locations, Claims claims, ObjectStores stores, AuditTrail audit, Settings settings) {
        this.gate = gate;
        this.locations = locations;
        this.claims = claims;
        this.stores = stores;
        this.audit = audit;
        this.ttl = settings.vendingTtl();
    }

    /** What a key is wanted for. */
    public enum Use {
        READ(Operation.VEND_READ),
        READ_WRITE(Operation.VEND_READ_WRITE),
        /** Writing the first files of an external table that is not registered yet. */
        CREATE_TABLE(Operation.VEND_CREATE_TABLE);

        private final Operation operation;

        Use(Operation operation) {
            this.operation = operation;
        }
    }

    public Vended forTable(Caller caller, UUID tableId, Use use) {
        return vendTable(gate.requireById(caller, use.operation, tableId, TABLES, "table " + tableId)
                .orElseThrow(() -> Kind.TABLE.notFound(tableId.toString())));
    }

    /** A path inside a table is judged as that table, and gets the table's key. */
    public Vended forPath(Caller caller, StoragePath path, Use use) {
        SessionPolicy.checkFits(path);
        Optional<UUID> table = use == Use.CREATE_TABLE ? Optional.empty() : claims.holderOf(Claims.Purpose.DATA, path);
        Optional<Authorized> asTable =
                table.flatMap(id -> gate.requireById(caller, use.operation, id, TABLES, "the table at " + path));
        if (asTable.isPresent()) {
            return vendTable(asTable.get());
        }
        Authorized holder = locations.require(caller, use.operation, path);
        Optional<String> obstacle = locations.obstacle(path);
        if (obstacle.isPresent()) {
            throw gate.refuse(
                    caller,
                    use.operation,
                    holder.subject(),
                    "There is no key for " + path + ": it " + obstacle.get() + ".");
        }
        return vend(holder, path);
    }

    private Vended vendTable(Authorized table) {
        return vend(table, table.target().details(Details.Table.class).location());
    }

    private Vended vend(Authorized authorized, StoragePath folder) {
        Caller caller = authorized.caller();
        // A policy's clock counts whole seconds.
        Instant until = authorized
                .until()
                .map(end -> end.truncatedTo(ChronoUnit.SECONDS))
                .orElse(null);
        Scope scope = new Scope(folder, authorized.operation() != Operation.VEND_READ, until);
        SessionKey key = folder.isLocal() ? null : stores.key(caller.name().toString(), scope);
        Instant now = Instant.now();
        Instant expiresAt = key != null
                ? key.expiresAt()
                : Collections.min(List.of(now.plus(ttl), requireNonNullElse(until, Instant.MAX)));
        audit.commit(caller.event(
                now,
                authorized.operation(),
                authorized.subject(),
                AuditEvent.Outcome.ALLOWED,
                key == null ? null : key.accessKeyId(),
                Map.of("url", folder.toString(), "expires_at", expiresAt.toString())));
        return new Vended(folder, expiresAt, key);
    }
}
