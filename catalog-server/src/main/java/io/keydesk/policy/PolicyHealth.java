package io.keydesk.policy;

import io.keydesk.object.Securable;
import io.keydesk.storage.ManagedStorage;
import io.keydesk.table.column.Column;
import io.keydesk.table.state.TableStateStore;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Says why a table's policies refuse their readers, or do not hold as they seem to. It checks no privileges. */
@Component
public class PolicyHealth {
    private final PolicyResolver resolver;
    private final TableStateStore states;
    private final ManagedStorage managedStorage;
    private final ClaimedGroupFinder claimedGroups;

    PolicyHealth(
            PolicyResolver resolver,
            TableStateStore states,
            ManagedStorage managedStorage,
            ClaimedGroupFinder claimedGroups) {
        this.resolver = resolver;
        this.states = states;
        this.managedStorage = managedStorage;
        this.claimedGroups = claimedGroups;
    }

    /** Returns a message for each flaw, or empty if no policy reaches the table. No message holds a value of the table or of a filter. */
    public Optional<List<String>> flawsOf(List<Securable> chain) {
        return resolver.reaching(chain)
                .filter(found -> !found.all().isEmpty())
                .map(policies -> flawsOf(chain, policies));
    }

    private List<String> flawsOf(List<Securable> chain, TablePolicies policies) {
        Securable table = chain.get(chain.size() - 1);
        List<Column> columns = states.of(table.id()).columns();
        TableColumns known = new TableColumns(columns);
        Stream<String> refusals = Stream.concat(
                CopyRecipe.flawOfTable(table, columns, managedStorage.of(chain)).stream(),
                policies.all().stream()
                        .flatMap(policy -> known.flawIn(policies.widest(policy)).stream())
                        .map(flaw -> flaw
                                + " Set the policy or the column's tag again, or narrow the policy with table_tag."));
        return Stream.concat(
                        refusals.map(flaw -> "Restricted readers are refused. " + flaw),
                        policies.all().stream()
                                .flatMap(policy -> claimedGroups
                                        .flawIn(policy.rule())
                                        .map(flaw -> "The policy " + policy.name() + " can be escaped. " + flaw)
                                        .stream()))
                .toList();
    }
}
