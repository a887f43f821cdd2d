package io.keydesk.authz;

import io.keydesk.core.Address;
import io.keydesk.core.Name;
import io.keydesk.object.Details;
import java.util.List;

/** What row filters and column masks leave of one table for one caller. */
public interface Restriction {
    /** @param depth how many levels below the metastore the policy stands */
    record PolicyRef(Name name, int depth) {}

    /** A policy with the full name of the object that it stands on, for a report. */
    record Named(Name name, Address on) {
        public static List<Named> all(List<PolicyRef> policies, Address table) {
            return policies.stream()
                    .map(policy -> new Named(policy.name(), table.upTo(policy.depth())))
                    .toList();
        }
    }

    /** Returns the policies that restrict the caller. There is at least one. */
    List<PolicyRef> policies();

    /** Returns the details of the filtered copy, which the caller gets in the place of the table's own. */
    Details copy();
}
