package io.keydesk.spec.governance;

import java.util.Map;

/** The keys of a lease, under the property names of the Delta API. They are empty for a local folder. */
public record FilterLeaseKeys(Map<String, String> source, Map<String, String> scratch) {
    /** Leaves out the keys, so that they cannot reach a log. */
    @Override
    public String toString() {
        return "FilterLeaseKeys";
    }
}
