package io.keydesk.bench;

import java.util.Locale;
import java.util.Set;

/** A kind of request, in the order in which they are measured. */
enum Row {
    LIVENESS,
    GET,
    VEND,
    SIGN,
    LIST,
    SEARCH,
    SELECTIVE_SEARCH,
    GET_ALL,
    GET_IN_GROUPS,
    RESTRICTED_GET,
    RESTRICTED_VEND,
    ICEBERG_LOAD,
    MANAGED_AS_ICEBERG,
    EXTERNAL_AS_ICEBERG,
    GET_WHILE_CREATING,
    CREATE,
    GRANT,
    DELTA_COMMIT,
    ICEBERG_COMMIT;

    boolean writes() {
        return compareTo(GET_WHILE_CREATING) >= 0;
    }

    /** Tells whether a baseline runs the row too. It may be too old for the others, which are compared within one server. */
    boolean runsOnBaseline() {
        return !Set.of(SIGN, MANAGED_AS_ICEBERG, EXTERNAL_AS_ICEBERG, GET_IN_GROUPS, RESTRICTED_GET, RESTRICTED_VEND)
                .contains(this);
    }

    boolean isIceberg() {
        return this == ICEBERG_LOAD || this == ICEBERG_COMMIT;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
