package io.keydesk.policy;

import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Governance;
import io.keydesk.authz.Operation;
import io.keydesk.authz.Resolved;
import io.keydesk.core.Address;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.Moment;
import io.keydesk.core.Name;
import io.keydesk.core.Page;
import io.keydesk.core.PageRequest;
import io.keydesk.core.Stamp;
import io.keydesk.object.PageTokens;
import io.keydesk.policy.filter.Reader;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Sets, reads and deletes the policies of catalogs, schemas and tables. */
@Service
public class PolicyService {
    private static final Set<Kind> KINDS = Set.of(Kind.CATALOG, Kind.SCHEMA, Kind.TABLE);
    private static final int MAX_POLICIES = 100;
    private static final int MAX_OBJECTS = 100_000;
    private static final int KEY_BYTES = 32;
    private static final int BATCH_SIZE = 500;
    private static final SecureRandom RANDOM = new SecureRandom();

    /**
     * One version of a policy, as people see it.
     *
     * @param ended null while it is in force
     */
    public record Entry(
            long number,
            Address object,
            Name name,
            PolicyText text,
            Stamp set,
            @Nullable Stamp ended) {}

    /**
     * @param changed false if the policy said just that already
     * @param allowed whether the caller has the right to set it. That is false only after a dry run
     */
    public record Outcome(Entry policy, boolean changed, boolean allowed) {}

    private final Gate gate;
    private final Governance governance;
    private final PolicyStore store;
    private final PolicyTranslator translator;
    private final PolicyResolver resolver;
    private final PageTokens tokens;
    private final Clock clock;

    PolicyService(
            Gate gate,
            Governance governance,
            PolicyStore store,
            PolicyTranslator translator,
            PolicyResolver resolver,
            PageTokens tokens,
            Clock clock) {
        this.gate = gate;
        this.governance = governance;
        this.store = store;
        this.translator = translator;
        this.resolver = resolver;
        this.tokens = tokens;
        this.clock = clock;
    }

    /** Creates the policy, or replaces the one of this name. */
    public Outcome set(Caller caller, Address address, Name name, PolicyText text) {
        return governance.change(caller, Operation.SET_POLICY, checkKind(address), change -> {
            Authorized object = change.authorized();
            PolicyRule rule = translator.read(text, object.target());
            checkFilterRevealsNothing(object, rule);
            Optional<DataPolicy> before = find(object, name);
            if (before.isEmpty()) {
                checkRoom(object);
            }
            boolean changed = before.filter(old -> old.rule().equals(rule)).isEmpty();
            if (changed) {
                before.ifPresent(old -> store.end(change, old));
                store.add(
                        change,
                        object.id(),
                        name,
                        rule,
                        before.map(DataPolicy::hashKey).orElseGet(PolicyService::newKey));
            }
            Entry entry = entry(object, find(object, name).orElseThrow());
            change.record(auditedFields(entry));
            return new Outcome(entry, changed, true);
        });
    }

    /** Makes the checks of {@link #set}, and changes nothing. Whoever may read the policies may try one. */
    public Outcome dryRun(Caller caller, Address address, Name name, PolicyText text) {
        Authorized object = gate.require(caller, Operation.READ_GRANTS, checkKind(address));
        PolicyRule rule = translator.read(text, object.target());
        Entry entry = new Entry(
                0,
                object.address(),
                name,
                translator.write(rule, Moment.PRESENT),
                new Stamp(caller.name().toString(), clock.instant()),
                null);
        return new Outcome(
                entry,
                find(object, name).filter(old -> old.rule().equals(rule)).isEmpty(),
                object.permits(Operation.SET_POLICY)
                        && foreignMaskOver(object, rule).isEmpty());
    }

    /** Filters see the true values. So by trying filters, a manager could find out what a mask from above hides from them. */
    private void checkFilterRevealsNothing(Authorized object, PolicyRule rule) {
        foreignMaskOver(object, rule).ifPresent(mask -> {
            throw gate.refuse(
                    object.caller(),
                    Operation.SET_POLICY,
                    object.subject(),
                    object.caller().name() + " cannot set a row filter here, because it could reveal what the policy "
                            + mask.name() + " masks for them. Ask whoever manages that policy.");
        });
    }

    private Optional<DataPolicy> foreignMaskOver(Authorized object, PolicyRule rule) {
        Caller caller = object.caller();
        Reader reader = resolver.reader(caller.id(), caller.name(), object.identities());
        return store.on(object.chainIds()).stream()
                .filter(above -> rule.rowFilter() != null
                        && above.rule().mask() != null
                        && above.rule().isFor(reader))
                .filter(above -> gate.lookUp(caller, above.securableId())
                        .filter(holder -> holder.permits(Operation.SET_POLICY))
                        .isEmpty())
                .findFirst();
    }

    private void checkRoom(Authorized object) {
        int present = store.on(List.of(object.id())).size();
        if (present >= MAX_POLICIES) {
            throw Failure.invalid("The " + object.address().phrase() + " has the limit of 100 policies.");
        }
        if (present == 0 && store.holders().size() >= MAX_OBJECTS) {
            throw Failure.invalid("The limit of 100,000 objects with policies is reached."
                    + " One policy on a catalog can cover many tables by a tag.");
        }
    }

    private static String newKey() {
        byte[] key = new byte[KEY_BYTES];
        RANDOM.nextBytes(key);
        return Base64.getEncoder().encodeToString(key);
    }

    public void delete(Caller caller, Address address, Name name) {
        governance.change(caller, Operation.DELETE_POLICY, checkKind(address), change -> {
            DataPolicy policy = require(change.authorized(), name);
            change.record(auditedFields(entry(change.authorized(), policy)));
            store.end(change, policy);
            return policy.id();
        });
    }

    public Entry get(Caller caller, Address address, Name name) {
        Authorized object = gate.require(caller, Operation.READ_GRANTS, checkKind(address));
        return entry(object, require(object, name));
    }

    /**
     * Lists the policies of an object and of its containers, the oldest first.
     *
     * @param withEnded whether to list the versions that were replaced or deleted too
     */
    public Page<Entry> list(Caller caller, Address address, boolean withEnded, PageRequest request) {
        Authorized object = gate.require(caller, Operation.READ_GRANTS, checkKind(address));
        String list = "policies of " + object.id();
        long after = tokens.number(request, list);
        List<DataPolicy> found = withEnded
                ? store.history(object.chainIds(), after, request.size() + 1)
                : store.onAny(object.chainIds()).stream()
                        .filter(policy -> policy.id() > after)
                        .toList();
        return tokens.pageByNumber(found, request, list, DataPolicy::id).map(policy -> entry(object, policy));
    }

    /**
     * Lists the policies on every object whose grants the caller may read.
     *
     * @param within null for the whole metastore. Otherwise only the policies on that object and in it are listed
     */
    public Page<Entry> listAll(Caller caller, @Nullable Address within, PageRequest request) {
        UUID containerId =
                (within == null ? gate.metastore(caller) : gate.require(caller, Operation.READ_GRANTS, within)).id();
        String list = "policies in " + containerId;
        List<Entry> found = new ArrayList<>();
        List<DataPolicy> batch = store.after(tokens.number(request, list), BATCH_SIZE);
        while (!batch.isEmpty() && found.size() <= request.size()) {
            batch.stream()
                    .flatMap(policy -> gate
                            .lookUp(caller, policy.securableId())
                            .filter(object ->
                                    object.chainIds().contains(containerId) && object.permits(Operation.READ_GRANTS))
                            .map(object -> entry(object, policy))
                            .stream())
                    .limit(request.size() + 1L - found.size())
                    .forEach(found::add);
            batch = store.after(batch.get(batch.size() - 1).id(), BATCH_SIZE);
        }
        return tokens.pageByNumber(found, request, list, Entry::number);
    }

    private Optional<DataPolicy> find(Authorized object, Name name) {
        return store.on(List.of(object.id())).stream()
                .filter(policy -> policy.name().equals(name))
                .findFirst();
    }

    private DataPolicy require(Authorized object, Name name) {
        return find(object, name)
                .orElseThrow(() -> new Failure(
                        ErrorCode.NOT_FOUND, "The " + object.address().phrase() + " has no policy " + name + "."));
    }

    private Entry entry(Resolved object, DataPolicy policy) {
        return new Entry(
                policy.id(),
                object.address().upTo(object.chainIds().indexOf(policy.securableId())),
                policy.name(),
                translator.write(
                        policy.rule(),
                        policy.ended() == null
                                ? Moment.PRESENT
                                : Moment.of(policy.set().at())),
                policy.set(),
                policy.ended());
    }

    private static Map<String, Object> auditedFields(Entry entry) {
        PolicyText text = entry.text();
        Map<String, Object> fields = new HashMap<>(
                Map.of("policy", entry.name().toString(), "except", text.except(), "columns", text.columns()));
        fields.put("to", text.to());
        fields.put("table_tag", text.tableTag());
        fields.put("row_filter", text.rowFilter());
        fields.put("mask", text.mask());
        fields.put("column_tag", text.columnTag());
        fields.values().removeIf(value -> value == null || List.of().equals(value));
        return fields;
    }

    private static Address checkKind(Address address) {
        if (!KINDS.contains(address.kind())) {
            throw Failure.invalid(
                    "Policies are for catalogs, schemas and tables, and not for " + address.phrase() + ".");
        }
        return address;
    }
}
