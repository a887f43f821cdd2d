package io.keydesk.policy;

import static java.util.Objects.requireNonNullElse;

import io.keydesk.authz.Restriction;
import io.keydesk.policy.filter.Condition;
import io.keydesk.policy.filter.Reader;
import io.keydesk.tag.Tag;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;

/** The policies that reach one table, with the tags of its columns. From these alone it follows who is restricted, and how. */
final class TablePolicies {
    /**
     * What one policy asks for one reader.
     *
     * @param filter is resolved for the reader
     * @param masked the columns to which the policy's mask applies
     */
    record Demand(DataPolicy policy, Condition filter, List<PolicyRule.PinnedColumn> masked) {}

    private final List<UUID> chain;
    private final List<DataPolicy> policies;
    private final Function<UUID, List<Tag>> tagsOf;

    /**
     * @param onChain the policies that stand on the table and above it, the outermost first
     * @param tagsOf gives the tags of an object and of its columns. It is asked only if a policy reads tags
     */
    TablePolicies(List<UUID> chain, List<DataPolicy> onChain, Function<UUID, List<Tag>> tagsOf) {
        this.chain = chain;
        this.tagsOf = tagsOf;
        this.policies =
                onChain.stream().filter(policy -> reaches(policy.rule())).toList();
    }

    /** A container's tag counts even if the table has another value for its key, so that setting a tag can never shed a policy. */
    private boolean reaches(PolicyRule rule) {
        TagTest wanted = rule.tableTag();
        if (wanted != null
                && chain.stream()
                        .skip(1)
                        .flatMap(id -> tagsOf.apply(id).stream())
                        .noneMatch(tag -> tag.column() == null && wanted.matches(tag))) {
            return false;
        }
        return rule.rowFilter() != null || !maskedBy(rule).isEmpty();
    }

    private List<PolicyRule.PinnedColumn> maskedBy(PolicyRule rule) {
        TagTest wanted = rule.columnTag();
        if (wanted == null) {
            return rule.columns().stream()
                    .map(name -> new PolicyRule.PinnedColumn(name, null, null))
                    .toList();
        }
        List<PolicyRule.PinnedColumn> tagged = new ArrayList<>();
        for (Tag tag : tagsOf.apply(chain.get(chain.size() - 1))) {
            if (tag.column() != null && wanted.matches(tag)) {
                tagged.add(new PolicyRule.PinnedColumn(
                        tag.column().name(), tag.column().id(), tag.columnType()));
            }
        }
        return tagged;
    }

    List<DataPolicy> all() {
        return policies;
    }

    /** Returns what a policy asks of a reader for whom nothing of its filter falls away. */
    Demand widest(DataPolicy policy) {
        return new Demand(
                policy,
                requireNonNullElse(policy.rule().rowFilter(), Condition.Constant.TRUE),
                maskedBy(policy.rule()));
    }

    /** Returns nothing for a reader who is not restricted. A filter that is always true for the reader restricts nothing. */
    List<Demand> demandsOn(Reader reader) {
        List<Demand> demands = new ArrayList<>();
        for (DataPolicy policy : policies) {
            if (policy.rule().isFor(reader)) {
                Demand widest = widest(policy);
                Condition filter = reader.resolve(widest.filter());
                if (!filter.equals(Condition.Constant.TRUE) || !widest.masked().isEmpty()) {
                    demands.add(new Demand(policy, filter, widest.masked()));
                }
            }
        }
        return demands;
    }

    Restriction.PolicyRef refTo(DataPolicy policy) {
        return new Restriction.PolicyRef(policy.name(), chain.indexOf(policy.securableId()));
    }
}
