package io.keydesk.authz;

import io.keydesk.core.Moment;
import io.keydesk.core.Name;
import io.keydesk.object.Securable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Tells the gate and the reports whom row filters and column masks restrict. The capability {@code policy} implements it. */
public interface Restrictions {
    /** The policies that were in force at one moment, for one report. */
    interface Snapshot {
        /** @param chain the ids of the metastore and of each level down to a table */
        OfTable on(List<UUID> chain);
    }

    /** The policies that reach one table. */
    interface OfTable {
        OfTable NONE = (name, identities) -> List.of();

        /** @param identities the ids of a principal and of all its groups */
        List<Restriction.PolicyRef> restricting(Name name, Set<UUID> identities);
    }

    /**
     * Returns empty if the principal may have all of the table's rows and values.
     *
     * @param chain the metastore, then each level down to a table or a staging table
     */
    Optional<Restriction> on(List<Securable> chain, UUID principalId, Name name, Set<UUID> identities);

    /** Returns the ids of the objects that have a policy, so that a list can pass over the others at little cost. */
    Set<UUID> objectsWithPolicies();

    Snapshot at(Moment moment);
}
