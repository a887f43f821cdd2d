package io.keydesk.health;

import io.keydesk.access.Authorized;
import io.keydesk.access.Caller;
import io.keydesk.access.Gate;
import io.keydesk.access.Operation;
import io.keydesk.domain.Address;
import io.keydesk.domain.Finding;
import io.keydesk.load.Budget;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Checks one table on request. */
@Service
public class TableHealth {
    /** A check holds the names of all of a table's files. */
    private static final long BYTES_A_CHECK = 32 << 20;

    /** @param version null if the table has none that can be read */
    public record Health(@Nullable String version, List<Finding> findings) {}

    private final Gate gate;
    private final Checkup checkup;
    private final Budget budget;

    TableHealth(Gate gate, Checkup checkup, Budget budget) {
        this.gate = gate;
        this.checkup = checkup;
        this.budget = budget;
    }

    public Health of(Caller caller, Address address) {
        Authorized table = gate.require(caller, Operation.CHECK_HEALTH, address);
        budget.reserve(BYTES_A_CHECK);
        Checkup.Result result = checkup.of(table.target(), table.address());
        return new Health(result.inspected() == null ? null : result.inspected().version(), result.findings());
    }
}
