package io.keydesk.health;

import io.keydesk.core.Address;
import io.keydesk.object.Securable;
import io.keydesk.object.SecurableStore;
import io.keydesk.policy.PolicyHealth;
import io.keydesk.policy.copy.CopyReport;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Finds what is wrong with a table's policies and filtered copies. It reads no storage, and checks no privileges. */
@Component
class PolicyChecker {
    private final PolicyHealth policies;
    private final CopyReport copies;
    private final SecurableStore securables;

    PolicyChecker(PolicyHealth policies, CopyReport copies, SecurableStore securables) {
        this.policies = policies;
        this.copies = copies;
        this.securables = securables;
    }

    List<Finding> check(Securable table, Address address) {
        return policies.flawsOf(securables.chainTo(table))
                .map(flaws -> Stream.concat(
                                flaws.stream(),
                                copies.failuresOf(table.id()).stream()
                                        .map(why -> "A filtered copy cannot be built. " + why))
                        .map(message -> new Finding(
                                Finding.Type.BROKEN_POLICY,
                                table.id(),
                                address.toString(),
                                address.toString(),
                                0,
                                message))
                        .toList())
                .orElse(List.of());
    }
}
