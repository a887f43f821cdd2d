package io.keydesk.storage;

import io.keydesk.access.Authorized;
import io.keydesk.access.Caller;
import io.keydesk.access.Gate;
import io.keydesk.access.Governance;
import io.keydesk.access.Operation;
import io.keydesk.audit.AuditEvent;
import io.keydesk.audit.AuditTrail;
import io.keydesk.domain.Address;
import io.keydesk.domain.Failure;
import io.keydesk.domain.Kind;
import io.keydesk.domain.ModelVersion;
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
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Service;

/** Hands out keys. Each one is authorized and audited, whether or not it was cached. */
@Service
public class Vendor {
    private static final Set<Kind> WITH_FILES =
            Set.of(Kind.TABLE, Kind.STAGING_TABLE, Kind.VOLUME, Kind.REGISTERED_MODEL);

    /** A grant that ends this long after a key would cannot be outlived by it, whatever STS's clock says. */
    private static final Duration CLOCK_SKEW = Duration.ofHours(1);

    private final Gate gate;
    private final Governance governance;
    private final Locations locations;
    private final Claims claims;
    private final ObjectStores stores;
    private final AuditTrail audit;
    private final ApplicationEventPublisher events;
    private final Duration ttl;

    Vendor(
            Gate gate,
            Governance governance,
            Locations locations,
            Claims claims,
            ObjectStores stores,
            AuditTrail audit,
            ApplicationEventPublisher events,
            Settings settings) {
        this.gate = gate;
        this.governance = governance;
        this.locations = locations;
        this.claims = claims;
        this.stores = stores;
        this.audit = audit;
        this.events = events;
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

    /** @param kinds what the id may stand for; the first names it in messages */
    public Vended forId(Caller caller, UUID id, Use use, Kind... kinds) {
        return forObject(gate.requireById(caller, use.operation, id, Set.of(kinds), kinds[0].noun() + " " + id)
                .orElseThrow(() -> kinds[0].notFound(id.toString())));
    }

    public Vended forName(Caller caller, Address address, Use use) {
        return forObject(gate.require(caller, use.operation, address));
    }

    public Vended forVersion(Authorized model, ModelVersion version) {
        return release(model, version.folderIn(model.target()));
    }

    /** A path inside an object is judged as that object, and gets the object's key. */
    public Vended forPath(Caller caller, StoragePath path, Use use) {
        SessionPolicy.checkFits(path);
        Optional<UUID> holder = use == Use.CREATE_TABLE ? Optional.empty() : claims.holderOf(Claims.Purpose.DATA, path);
        Optional<Authorized> asObject =
                holder.flatMap(id -> gate.requireAt(caller, use.operation, id, WITH_FILES, path));
        if (asObject.isPresent()) {
            return forObject(asObject.get());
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

    private Vended forObject(Authorized object) {
        if (object.target().kind() == Kind.REGISTERED_MODEL && object.operation() != Operation.VEND_READ) {
            throw Failure.invalid(
                    "A write key for a model opens one version that is not finalized: POST /temporary-model-version-credentials.");
        }
        return release(object, object.target().folder());
    }

    private Vended release(Authorized object, StoragePath folder) {
        Vended vended = fetch(object, folder);
        audit.commit(event(object, vended));
        if (vended.write()) {
            events.publishEvent(new WriteKeyVended(object.target(), vended.expiresAt()));
        }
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
        boolean write = authorized.operation() != Operation.VEND_READ;
        if (folder.isLocal()) {
            return new Vended(folder, write, until != null && until.isBefore(latest) ? until : latest, null);
        }
        Scope scope = new Scope(folder, write, until);
        SessionKey key = stores.key(authorized.caller().name().toString(), scope);
        return new Vended(folder, write, key.expiresAt(), key);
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
