package io.keydesk.storage;

import io.keydesk.access.Authorized;
import io.keydesk.access.Caller;
import io.keydesk.access.Gate;
import io.keydesk.access.Governance;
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
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Service;

/** Hands out keys. Each one is authorized and audited, whether or not it was cached. */
@Service
public class Vendor {
    private static final Set<Kind> TABLES = Set.of(Kind.TABLE, Kind.STAGING_TABLE);

    /** A grant that ends this long after a key would cannot be outlived by it, whatever STS's clock says. */
    private static final Duration CLOCK_SKEW = Duration.ofHours(1);

    private final Gate gate;
    private final Governance governance;
    private final Locations locations;
    private final Claims claims;
    private final ObjectStores stores;
    private final AuditTrail audit;
    private final Duration ttl;

    Vendor(
            Gate gate,
            Governance governance,
            Locations locations,
            Claims claims,
            ObjectStores stores,
            AuditTrail audit,
            Settings settings) {
        this.gate = gate;
        this.governance = governance;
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
        Optional<Authorized> asTable = table.flatMap(id -> gate.requireAt(caller, use.operation, id, TABLES, path));
        if (asTable.isPresent()) {
            return vendTable(asTable.get());
        }
        Vended vended = fetch(authorizePath(caller, path, use), path);
        // Under the clock, so that no table can appear in the folder between the check and the reservation.
        return governance.change(() -> authorizePath(caller, path, use), change -> {
            if (vended.key() != null) {
                locations.reserve(caller, path, vended.expiresAt());
            }
            change.record(event(change.authorized(), vended));
            return vended;
        });
    }

    private Authorized authorizePath(Caller caller, StoragePath path, Use use) {
        Authorized holder = locations.require(caller, use.operation, path);
        Optional<String> obstacle = locations
                .obstacle(path)
                .or(() -> use == Use.CREATE_TABLE ? locations.keyIsOut(path, caller.id()) : Optional.empty());
        if (obstacle.isPresent()) {
            throw gate.refuse(
                    caller,
                    use.operation,
                    holder.subject(),
                    "There is no key for " + path + ": it " + obstacle.get() + ".");
        }
        return holder;
    }

    private Vended vendTable(Authorized table) {
        Vended vended = fetch(table, table.target().details(Details.Table.class).location());
        audit.commit(event(table, vended));
        return vended;
    }

    /** The key must not leave before its audit row is committed. */
    private Vended fetch(Authorized authorized, StoragePath folder) {
        Instant latest = Instant.now().plus(ttl);
        // A policy's clock counts whole seconds.
        Instant until = authorized
                .until()
                .filter(latest.plus(CLOCK_SKEW)::isAfter)
                .map(end -> end.truncatedTo(ChronoUnit.SECONDS))
                .orElse(null);
        if (folder.isLocal()) {
            return new Vended(folder, until != null && until.isBefore(latest) ? until : latest, null);
        }
        Scope scope = new Scope(folder, authorized.operation() != Operation.VEND_READ, until);
        SessionKey key = stores.key(authorized.caller().name().toString(), scope);
        return new Vended(folder, key.expiresAt(), key);
    }

    private static AuditEvent event(Authorized authorized, Vended vended) {
        SessionKey key = vended.key();
        return authorized
                .caller()
                .event(
                        Instant.now(),
                        authorized.operation(),
                        authorized.subject(),
                        AuditEvent.Outcome.ALLOWED,
                        key == null ? null : key.accessKeyId(),
                        Map.of(
                                "url",
                                vended.folder().toString(),
                                "expires_at",
                                vended.expiresAt().toString()));
    }
}
