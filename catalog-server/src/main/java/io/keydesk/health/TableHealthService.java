package io.keydesk.health;

import com.google.common.collect.Streams;
import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Operation;
import io.keydesk.core.Address;
import io.keydesk.request.Bulkhead;
import io.keydesk.request.MemoryBudget;
import io.keydesk.table.format.CheckMemory;
import io.keydesk.tag.UntaggedCopyFinder;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Checks one table on request. */
@Service
public class TableHealthService {
    /**
     * What a check of one table found.
     *
     * @param version null if the table has no version that can be read, or a policy restricts the caller
     * @param notChecked a sentence for each thing that was not looked at
     */
    public record Health(@Nullable String version, List<Finding> findings, List<String> notChecked) {}

    private final Bulkhead bulkhead = new Bulkhead("The storage of tables that are being checked");
    private final Gate gate;
    private final TableChecker checker;
    private final PolicyChecker policyChecker;
    private final MemoryBudget budget;
    private final UntaggedCopyFinder copies;

    TableHealthService(
            Gate gate,
            TableChecker checker,
            PolicyChecker policyChecker,
            MemoryBudget budget,
            UntaggedCopyFinder copies) {
        this.copies = copies;
        this.gate = gate;
        this.checker = checker;
        this.policyChecker = policyChecker;
        this.budget = budget;
    }

    public Health of(Caller caller, Address address) {
        Authorized table = gate.require(caller, Operation.CHECK_HEALTH, address);
        TableChecker.Result result = check(table);
        boolean restricted = table.restriction().isPresent();
        return new Health(
                restricted || result.inspected() == null
                        ? null
                        : result.inspected().version(),
                Streams.concat(
                                result.findings().stream()
                                        .map(finding -> restricted ? finding.withoutValues() : finding)
                                        .distinct(),
                                policyChecker.check(table.target(), table.address()).stream(),
                                copies.in(caller, table.id()).stream()
                                        .map(copy -> Finding.untaggedCopy(
                                                table.id(), table.address(), copy.column(), copy.missing())))
                        .toList(),
                restricted && !result.notChecked().isEmpty()
                        ? List.of(
                                "The table was checked only in part. Those whom no policy restricts are told what was left out.")
                        : result.notChecked());
    }

    /** Checks a table for a request. Unlike a background scan, it takes the memory that it needs from the budget. */
    TableChecker.Result check(Authorized table) {
        CheckMemory memory = new CheckMemory(budget);
        TableChecker.Result result = bulkhead.call(() -> checker.check(table.target(), table.address(), memory));
        memory.throwIfRefused();
        return result;
    }
}
