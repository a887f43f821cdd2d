package io.keydesk.storage;

import static java.util.Objects.requireNonNull;

import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Gate;
import io.keydesk.authz.KeyHolderCheck;
import io.keydesk.authz.LiveKey;
import io.keydesk.authz.Operation;
import io.keydesk.core.Address;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.Moment;
import io.keydesk.core.Name;
import io.keydesk.core.Page;
import io.keydesk.core.PageRequest;
import io.keydesk.core.StoragePath;
import io.keydesk.identity.Principal;
import io.keydesk.identity.PrincipalStore;
import io.keydesk.object.NameHistory;
import io.keydesk.object.PageTokens;
import io.keydesk.object.Securable;
import io.keydesk.object.SecurableStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Lists the keys that were handed out and still work, and says how each could be ended. */
@Service
public class KeyReport {
    private static final String LIST = "keys";

    /**
     * One key, or the requests that the server signs for one caller and table.
     *
     * @param accessKeyId null if the store has none for its keys, or if an earlier release handed the key out
     * @param object null for a key for a path that is no object's
     */
    public record Key(
            long number,
            @Nullable String accessKeyId,
            Name holder,
            @Nullable Address object,
            StoragePath folder,
            boolean write,
            boolean signing,
            Instant expiresAt) {}

    private final Gate gate;
    private final LiveKeyStore keys;
    private final PrincipalStore principals;
    private final NameHistory nameHistory;
    private final StorageProviders providers;
    private final PageTokens tokens;
    private final KeyHolderCheck holderCheck;
    private final FolderClaimStore claims;
    private final SecurableStore securables;

    KeyReport(
            Gate gate,
            LiveKeyStore keys,
            PrincipalStore principals,
            NameHistory nameHistory,
            StorageProviders providers,
            PageTokens tokens,
            KeyHolderCheck holderCheck,
            FolderClaimStore claims,
            SecurableStore securables) {
        this.holderCheck = holderCheck;
        this.claims = claims;
        this.securables = securables;
        this.gate = gate;
        this.keys = keys;
        this.principals = principals;
        this.nameHistory = nameHistory;
        this.providers = providers;
        this.tokens = tokens;
    }

    /**
     * Lists them in the order in which they were made. An auditor may ask for any, and a manager for those of one object.
     *
     * @param holder null for everyone's. Otherwise it stands for everyone who has had the name
     * @param fullName null for every object's. Otherwise the keys for what it holds count too, and any other key that opens its folder
     */
    public Page<Key> list(Caller caller, @Nullable Name holder, @Nullable List<Name> fullName, PageRequest request) {
        List<Authorized> objects = fullName == null
                ? List.of(gate.require(caller, Operation.READ_GRANTS, Address.METASTORE))
                : objectsCalled(caller, fullName);
        return list(objects, holder == null ? null : idsOf(holder), request);
    }

    /** Lists the keys of this very principal, and not those of others who once had its name. */
    public Page<Key> heldBy(Caller caller, Principal holder, PageRequest request) {
        return list(
                List.of(gate.require(caller, Operation.READ_GRANTS, Address.METASTORE)), Set.of(holder.id()), request);
    }

    /** @param holders null for everyone */
    private Page<Key> list(List<Authorized> objects, @Nullable Set<UUID> holders, PageRequest request) {
        long after = tokens.number(request, LIST);
        boolean isAuditor = gate.metastore(objects.get(0).caller()).permits(Operation.READ_GRANTS);
        List<Key> found = new ArrayList<>();
        List<LiveKeyStore.Registered> batch;
        do {
            batch = keys.after(after);
            List<LiveKeyStore.Registered> held = batch.stream()
                    .filter(one -> holders == null || holders.contains(one.key().holderId()))
                    .toList();
            Map<UUID, NameHistory.TreePosition> places = nameHistory.place(
                    held.stream()
                            .map(one -> one.key().objectId())
                            .filter(Objects::nonNull)
                            .collect(Collectors.toSet()),
                    Moment.PRESENT);
            Map<UUID, Principal> names = principals.at(
                    held.stream().map(one -> one.key().holderId()).collect(Collectors.toSet()), Moment.PRESENT);
            for (LiveKeyStore.Registered one : held) {
                LiveKey key = one.key();
                NameHistory.TreePosition place = key.objectId() == null ? null : places.get(key.objectId());
                boolean isInside = objects.get(0).kind() == Kind.METASTORE
                        || (place != null
                                && objects.stream()
                                        .anyMatch(object -> place.ids().contains(object.id())));
                if (isInside
                        || objects.stream()
                                .flatMap(object -> object.target().folders().stream())
                                .anyMatch(key.folder()::overlaps)) {
                    found.add(new Key(
                            one.number(),
                            one.accessKeyId(),
                            requireNonNull(names.get(key.holderId())).name(),
                            place != null && (isInside || isAuditor) ? place.address() : null,
                            key.folder(),
                            key.write(),
                            one.signing(),
                            key.expiresAt()));
                }
            }
            after = batch.isEmpty() ? after : batch.get(batch.size() - 1).number();
        } while (!batch.isEmpty() && found.size() <= request.size());
        return tokens.pageByNumber(found, request, LIST, Key::number);
    }

    /**
     * Returns the keys that open the own folder of a table, in this object or the object itself, to someone whom a policy restricts
     * there. Those that work longest come first.
     */
    public List<Key> pastPolicies(Caller caller, Address address) {
        UUID objectId = gate.require(caller, Operation.READ_GRANTS, address).id();
        List<Key> found = new ArrayList<>();
        for (List<LiveKeyStore.Registered> batch = keys.after(0);
                !batch.isEmpty();
                batch = keys.after(batch.get(batch.size() - 1).number())) {
            for (LiveKeyStore.Registered one : batch) {
                LiveKey key = one.key();
                tablesOpenedBy(key)
                        .map(securables::chainTo)
                        .filter(chain ->
                                chain.stream().anyMatch(level -> level.id().equals(objectId))
                                        && holderCheck.isRestricted(key.holderId(), chain))
                        .forEach(chain -> found.add(new Key(
                                one.number(),
                                one.accessKeyId(),
                                principals.byId(key.holderId()).orElseThrow().name(),
                                Securable.addressOf(chain),
                                key.folder(),
                                key.write(),
                                one.signing(),
                                key.expiresAt())));
            }
        }
        // The server stops signing at once, so only real keys are left.
        return found.stream()
                .filter(key -> !key.signing())
                .sorted(Comparator.comparing(Key::expiresAt).reversed())
                .toList();
    }

    /** A key that was made for a path, or for a table that has gone, opens whichever tables have its folder now. */
    private Stream<Securable> tablesOpenedBy(LiveKey key) {
        Optional<Securable> own = Optional.ofNullable(key.objectId()).flatMap(securables::byId);
        if (own.isPresent()) {
            return own.filter(object -> object.folders().stream().anyMatch(key.folder()::overlaps)).stream();
        }
        return claims.overlapping(List.of(key.folder())).stream()
                .filter(claim -> claim.purpose() == FolderClaimStore.Purpose.DATA)
                .flatMap(claim -> securables.byId(claim.securableId()).stream());
    }

    /** A table and a volume can share a name. If the caller may ask about nothing of that name, the gate says why. */
    private List<Authorized> objectsCalled(Caller caller, List<Name> fullName) {
        List<Authorized> found = Stream.of(
                        Kind.CATALOG,
                        Kind.EXTERNAL_LOCATION,
                        Kind.SCHEMA,
                        Kind.TABLE,
                        Kind.VOLUME,
                        Kind.REGISTERED_MODEL)
                .filter(kind -> kind.levels().size() == fullName.size())
                .flatMap(kind -> gate.lookUpIfThere(caller, new Address(kind, fullName)).stream())
                .flatMap(object -> object.ifPermits(Operation.READ_GRANTS).stream())
                .toList();
        return found.isEmpty()
                ? List.of(gate.require(
                        caller, Operation.READ_GRANTS, new Address(Kind.TABLE, fullName).upTo(fullName.size())))
                : found;
    }

    private Set<UUID> idsOf(Name name) {
        Set<UUID> ids = principals.everCalled(name);
        if (principals
                .byNameOrClientId(name)
                .filter(found -> found.type() == Principal.Type.GROUP)
                .isPresent()) {
            throw Failure.invalid(name + " is a group, and holds no keys. Name a user or a service.");
        }
        return ids.isEmpty() ? Set.of(principals.grantee(name).id()) : ids;
    }

    /** Says what to run at the store to end a key that was handed out before a time. */
    public String remedyFor(Key key, Instant before) {
        return providers.of(key.folder()).remedy(key.folder(), key.holder(), before);
    }
}
