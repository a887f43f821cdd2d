package io.keydesk.table;

import static java.util.Objects.requireNonNull;

import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Governance;
import io.keydesk.authz.Operation;
import io.keydesk.change.ChangeSize;
import io.keydesk.core.Address;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.StoragePath;
import io.keydesk.namespace.ObjectEntry;
import io.keydesk.namespace.ObjectLifecycle;
import io.keydesk.object.Securable;
import io.keydesk.storage.FolderClaimStore;
import io.keydesk.storage.LocationRules;
import io.keydesk.table.state.DataFormat;
import io.keydesk.table.state.TableDetails;
import io.keydesk.table.state.TableType;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Service;

/**
 * Reserves a folder for a table that does not exist yet, so that its creator can get keys and write the first files.
 * The table's name is not reserved.
 */
@Service
public class TableStaging {
    private static final Logger LOG = LoggerFactory.getLogger(TableStaging.class);
    private static final Set<Kind> STAGED = Set.of(Kind.STAGING_TABLE);

    /**
     * The staging table that is to be created.
     *
     * @param managed whether the server chose the folder
     */
    public record Plan(UUID id, TableDetails details, boolean managed) {}

    private final Gate gate;
    private final Governance governance;
    private final ObjectLifecycle lifecycle;
    private final LocationRules locations;
    private final FolderClaimStore claims;

    TableStaging(
            Gate gate,
            Governance governance,
            ObjectLifecycle lifecycle,
            LocationRules locations,
            FolderClaimStore claims) {
        this.gate = gate;
        this.governance = governance;
        this.lifecycle = lifecycle;
        this.locations = locations;
        this.claims = claims;
    }

    public ObjectEntry stageDelta(Caller caller, Address address) {
        UUID id = UUID.randomUUID();
        StoragePath folder = locations.managedFolder(
                gate.require(caller, Operation.CREATE_STAGING_TABLE, address.parent()), "tables", id);
        return stage(
                caller, address, new Plan(id, new TableDetails(TableType.MANAGED, DataFormat.DELTA, folder), true));
    }

    public ObjectEntry stage(Caller caller, Address address, Plan plan) {
        StoragePath folder = requireNonNull(plan.details().location());
        return governance.change(ChangeSize.SMALL, () -> authorize(caller, address, plan, folder), change -> {
            ObjectEntry staged =
                    lifecycle.create(change, plan.id(), Kind.STAGING_TABLE, address.name(), plan.details());
            if (plan.managed()) {
                locations.claimManaged(change, plan.id(), folder);
            } else {
                locations.claimExternal(change, plan.id(), folder);
            }
            return staged;
        });
    }

    private Authorized authorize(Caller caller, Address address, Plan plan, StoragePath folder) {
        Authorized schema = gate.require(caller, Operation.CREATE_STAGING_TABLE, address.parent());
        if (!plan.managed()) {
            locations.require(caller, Operation.PLACE_TABLE, folder);
        } else if (!folder.equals(locations.managedFolder(schema, "tables", plan.id()))) {
            throw new Failure(ErrorCode.ABORTED, "The schema was replaced while the table was being made. Try again.");
        }
        return schema;
    }

    /** Runs the next step for a table that was just staged, and drops the staging table if that step is refused. */
    public <R> R continueOrAbandon(Caller caller, ObjectEntry staged, Function<Securable, R> next) {
        try {
            return next.apply(staged.securable());
        } catch (Failure e) {
            abandon(caller, staged.securable().id());
            throw e;
        }
    }

    /** Finds the staging table of this format in exactly this folder. It must be the caller's own. */
    public Optional<Securable> findAt(Caller caller, StoragePath given, DataFormat format) {
        StoragePath location = claims.claimedReadingOf(given);
        return claims.holderOf(FolderClaimStore.Purpose.DATA, location)
                .flatMap(id -> gate.requireAt(caller, Operation.FINISH_STAGING, id, STAGED, location))
                .map(Authorized::target)
                .filter(staged -> staged.folder().equals(location)
                        && staged.details(TableDetails.class).format() == format);
    }

    /** Drops the staging table. If it has become a table after all, the table stays. */
    private void abandon(Caller caller, UUID id) {
        try {
            governance.change(
                    () -> gate.requireById(caller, Operation.DROP, id, STAGED, "the staging table")
                            .orElseThrow(() -> Kind.STAGING_TABLE.notFound(id.toString())),
                    lifecycle::drop);
        } catch (RuntimeException e) {
            LOG.warn("The staging table {} was not dropped: {}", id, e.getMessage());
        }
    }
}
