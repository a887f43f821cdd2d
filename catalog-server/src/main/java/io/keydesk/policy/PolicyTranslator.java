package io.keydesk.policy;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.Moment;
import io.keydesk.core.Name;
import io.keydesk.core.TextFormats;
import io.keydesk.core.TextLimits;
import io.keydesk.identity.Principal;
import io.keydesk.identity.PrincipalStore;
import io.keydesk.object.Securable;
import io.keydesk.policy.filter.FilterParser;
import io.keydesk.policy.filter.FilterText;
import io.keydesk.table.state.TableStateStore;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Turns what a manager wrote into a policy's rule, with every check of it, and a rule back into text. */
@Component
class PolicyTranslator {
    private static final int MAX_NAMES = 1000;

    private final PrincipalStore principals;
    private final TableStateStore states;
    private final ClaimedGroupFinder claimedGroups;

    PolicyTranslator(PrincipalStore principals, TableStateStore states, ClaimedGroupFinder claimedGroups) {
        this.principals = principals;
        this.states = states;
        this.claimedGroups = claimedGroups;
    }

    PolicyRule read(PolicyText text, Securable object) {
        checkShape(text);
        PolicyRule rule = new PolicyRule(
                text.to() == null ? List.of(Principal.EVERYONE) : idsOf(text.to()),
                idsOf(text.except()),
                text.tableTag() == null ? null : TagTest.parse("table_tag", text.tableTag()),
                text.rowFilter() == null ? null : new FilterParser(this::groupId).parse(text.rowFilter()),
                text.mask() == null ? null : TextFormats.parse(Mask.class, "mask", text.mask()),
                text.columns().stream().distinct().toList(),
                text.columnTag() == null ? null : TagTest.parse("column_tag", text.columnTag()),
                List.of(),
                Strings.emptyToNull(text.comment()));
        if (rule.except().contains(Principal.EVERYONE)) {
            throw Failure.invalid("except must not name account users, since the policy would then restrict nobody.");
        }
        claimedGroups.flawIn(rule).ifPresent(flaw -> {
            throw Failure.invalid(flaw);
        });
        return object.kind() == Kind.TABLE ? pinnedTo(object, rule) : rule;
    }

    private static void checkShape(PolicyText text) {
        TextLimits.check("comment", text.comment());
        text.columns().forEach(column -> TextLimits.checkLabel("A name in columns", column));
        if (text.rowFilter() == null && text.mask() == null) {
            throw Failure.invalid("A policy needs a row_filter or a mask.");
        }
        if ((text.columns().isEmpty() ? 0 : 1) + (text.columnTag() == null ? 0 : 1) != (text.mask() == null ? 0 : 1)) {
            throw Failure.invalid(
                    "A mask needs either columns or column_tag, and neither of those means anything without a mask.");
        }
        if (text.to() != null && text.to().isEmpty()) {
            throw Failure.invalid("to must not be empty. Leave it out to restrict all account users.");
        }
        if (Stream.of(text.to(), text.except(), text.columns())
                .anyMatch(names -> names != null && names.size() > MAX_NAMES)) {
            throw Failure.invalid("Each of to, except and columns has a limit of 1,000 names.");
        }
    }

    private List<UUID> idsOf(List<String> names) {
        return names.stream()
                .map(name -> principalCalled(name).id())
                .distinct()
                .sorted()
                .toList();
    }

    private Principal principalCalled(String name) {
        return principals
                .byNameOrClientId(Name.ofPrincipal(name))
                .orElseThrow(() -> Failure.invalid(
                        "The policy names " + Failure.quote(name) + ", and no user, group or service has that name."));
    }

    private UUID groupId(String name) {
        Principal group = principalCalled(name);
        if (group.type() != Principal.Type.GROUP) {
            throw Failure.invalid("row_filter tests for members of " + group.name() + ", which is a "
                    + group.type().noun() + " and no group.");
        }
        return group.id();
    }

    /** A table's own policy is checked against the table, and remembers its columns as they are. */
    private PolicyRule pinnedTo(Securable table, PolicyRule rule) {
        if (!table.details().holdsData()) {
            throw Failure.invalid(
                    "A view has no files, so it cannot have a policy. Set one on the tables that it reads.");
        }
        TableColumns columns = new TableColumns(states.of(table.id()).columns());
        Function<String, PolicyRule.PinnedColumn> find = name -> columns.find(name)
                .orElseThrow(() -> Failure.invalid(
                        "The policy names the column " + Failure.quote(name) + ", which the table does not have."));
        List<PolicyRule.PinnedColumn> pinned =
                rule.namedColumns().map(find).distinct().toList();
        if (rule.rowFilter() != null) {
            columns.filters().check(rule.rowFilter());
        }
        for (String name : rule.columns()) {
            Mask mask = requireNonNull(rule.mask());
            String type = requireNonNull(find.apply(name).type());
            if (!mask.suits(type)) {
                throw Failure.invalid("The mask " + mask + " cannot keep the type " + Failure.printable(type)
                        + " of the column " + Failure.quote(name) + ". It suits " + mask.suitedTypes()
                        + ", and NULL suits every type.");
            }
        }
        return rule.withPinned(pinned);
    }

    /** Writes a rule with the names that its principals had at a moment. */
    PolicyText write(PolicyRule rule, Moment moment) {
        Map<UUID, Principal> named = principals.at(rule.allPrincipals().collect(Collectors.toSet()), moment);
        Function<UUID, Name> nameOf = id -> requireNonNull(named.get(id)).name();
        Function<List<UUID>, List<String>> namesOf =
                ids -> ids.stream().map(nameOf).map(Name::toString).sorted().toList();
        return new PolicyText(
                namesOf.apply(rule.to()),
                namesOf.apply(rule.except()),
                Objects.toString(rule.tableTag(), null),
                rule.rowFilter() == null ? null : new FilterText(nameOf).of(rule.rowFilter()),
                Objects.toString(rule.mask(), null),
                rule.columns(),
                Objects.toString(rule.columnTag(), null),
                rule.comment());
    }
}
