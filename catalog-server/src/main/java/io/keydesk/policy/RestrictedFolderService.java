package io.keydesk.policy;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Governance;
import io.keydesk.authz.Operation;
import io.keydesk.authz.TrashGate;
import io.keydesk.change.AuditEvent;
import io.keydesk.change.CatalogEvent;
import io.keydesk.core.Address;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.Moment;
import io.keydesk.core.Page;
import io.keydesk.core.PageRequest;
import io.keydesk.core.Stamp;
import io.keydesk.core.StoragePath;
import io.keydesk.object.DroppedObjects;
import io.keydesk.object.NameHistory;
import io.keydesk.object.PageTokens;
import io.keydesk.object.Securable;
import io.keydesk.storage.FolderGuard;
import io.keydesk.storage.FolderIndex;
import io.keydesk.table.state.TableDetails;
import io.keydesk.tag.Tag;
import io.keydesk.tag.TagStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Service;

/** Keeps the folder of a table that was dropped under a policy closed, until someone who manages that policy releases it. */
@Service
public class RestrictedFolderService implements FolderGuard {
    private static final String LIST = "restricted folders";
    private static final int BATCH_SIZE = 500;
    private static final String REASON =
            "overlaps the folder of a table that was dropped under a row filter or a column mask."
                    + " Whoever manages that policy can release the folder";

    /** A storage root keeps its copies closed only for as long as it is one, and they can outlast it. */
    private static final String HOLDS_COPIES = "overlaps a filtered copy that has not been deleted yet";

    private final Gate gate;
    private final TrashGate trashGate;
    private final Governance governance;
    private final RestrictedFolderStore store;
    private final PolicyStore policies;
    private final PolicyResolver resolver;
    private final TagStore tags;
    private final DroppedObjects dropped;
    private final NameHistory nameHistory;
    private final PageTokens tokens;
    private final StoredCopies copies;

    RestrictedFolderService(
            Gate gate,
            TrashGate trashGate,
            Governance governance,
            RestrictedFolderStore store,
            PolicyStore policies,
            PolicyResolver resolver,
            TagStore tags,
            DroppedObjects dropped,
            NameHistory nameHistory,
            PageTokens tokens,
            StoredCopies copies) {
        this.gate = gate;
        this.trashGate = trashGate;
        this.governance = governance;
        this.store = store;
        this.policies = policies;
        this.resolver = resolver;
        this.tags = tags;
        this.dropped = dropped;
        this.nameHistory = nameHistory;
        this.tokens = tokens;
        this.copies = copies;
    }

    @EventListener
    void restrictFoldersOf(CatalogEvent.ObjectsDropped event) {
        Map<UUID, List<DataPolicy>> byObject =
                policies.onAny(Sets.newHashSet(Iterables.concat(event.chain(), event.ids()))).stream()
                        .collect(Collectors.groupingBy(DataPolicy::securableId));
        if (byObject.isEmpty()) {
            return;
        }
        Function<UUID, List<Tag>> tagsOf = PolicyResolver.memoized(tags::cachedOn);
        for (List<UUID> batch : Lists.partition(event.ids(), BATCH_SIZE)) {
            Map<UUID, NameHistory.TreePosition> places = nameHistory.place(batch, Moment.PRESENT);
            List<RestrictedFolder> folders = new ArrayList<>();
            for (Securable table : dropped.objects(batch)) {
                if (table.kind() == Kind.TABLE && table.details().holdsData()) {
                    NameHistory.TreePosition place = requireNonNull(places.get(table.id()));
                    List<DataPolicy> onChain = place.ids().stream()
                            .flatMap(id -> byObject.getOrDefault(id, List.of()).stream())
                            .toList();
                    folders.addAll(foldersOf(
                            table,
                            place.address(),
                            new TablePolicies(place.ids(), onChain, tagsOf).all(),
                            event.stamp()));
                }
            }
            store.add(folders);
        }
    }

    private static List<RestrictedFolder> foldersOf(
            Securable table, Address address, List<DataPolicy> reaching, Stamp drop) {
        RestrictedFolder.Origin origin = new RestrictedFolder.Origin(
                address.toString(),
                table.details(TableDetails.class).format(),
                reaching.stream().map(RestrictedFolderService::heldBy).toList(),
                drop.millis());
        return reaching.isEmpty()
                ? List.of()
                : table.folders().stream()
                        .map(folder -> new RestrictedFolder(0, folder, table.id(), origin))
                        .toList();
    }

    private static RestrictedFolder.HeldBy heldBy(DataPolicy policy) {
        return new RestrictedFolder.HeldBy(policy.securableId(), policy.name().toString());
    }

    @Override
    public Optional<String> obstacleToKey(StoragePath path) {
        return store.overlapping(List.of(path)).stream()
                .findAny()
                .map(any -> REASON)
                .or(() -> copies.folders().stream()
                        .filter(path::overlaps)
                        .findAny()
                        .map(any -> HOLDS_COPIES));
    }

    @Override
    public boolean isClosed(StoragePath path) {
        return store.overlapping(List.of(path)).stream()
                .anyMatch(held -> held.folder().contains(path));
    }

    /** A folder that goes to an object as a whole is that object's concern from then on. */
    @Override
    public void checkMayGive(Caller caller, Map<StoragePath, UUID> objectByFolder) {
        FolderIndex<StoragePath> given = new FolderIndex<>(List.copyOf(objectByFolder.keySet()), folder -> folder);
        copies.folders().stream()
                .flatMap(copy -> given.overlapping(copy).stream())
                .findAny()
                .ifPresent(folder -> {
                    throw Failure.invalid("The location " + folder + " " + HOLDS_COPIES + ".");
                });
        List<RestrictedFolder> overlapping = store.overlapping(objectByFolder.keySet());
        if (overlapping.isEmpty()) {
            return;
        }
        FolderIndex<RestrictedFolder> index = new FolderIndex<>(overlapping, RestrictedFolder::folder);
        List<RestrictedFolder> released = new ArrayList<>();
        objectByFolder.forEach((folder, id) -> {
            for (RestrictedFolder held : index.overlapping(folder)) {
                if (!held.tableId().equals(id) && !staysInReach(held, folder, id) && !manages(caller, held)) {
                    throw gate.refuse(
                            caller, Operation.PLACE_TABLE, null, "The location " + folder + " " + REASON + ".");
                }
                if (folder.contains(held.folder())) {
                    released.add(held);
                }
            }
        });
        store.delete(released);
    }

    /** Tells whether the same files become a table of the same format under the same policies. Tags of the old table do not pass to it. */
    private boolean staysInReach(RestrictedFolder held, StoragePath folder, UUID objectId) {
        return folder.equals(held.folder())
                && resolver.chainTo(objectId)
                        .filter(chain -> chain.get(chain.size() - 1).kind() == Kind.TABLE
                                && chain.get(chain.size() - 1)
                                                .details(TableDetails.class)
                                                .format()
                                        == held.origin().format())
                        .flatMap(resolver::reaching)
                        .filter(now -> now.all().stream()
                                .filter(policy -> policy.rule().columnTag() == null)
                                .map(RestrictedFolderService::heldBy)
                                .toList()
                                .containsAll(held.origin().policies()))
                        .isPresent();
    }

    private boolean manages(Caller caller, RestrictedFolder held) {
        return held.origin().policies().stream()
                .allMatch(policy -> trashGate.permits(caller, Operation.RELEASE_FOLDER, policy.securableId()));
    }

    /** Tells whether the files of a dropped table are still closed. */
    public boolean holdsFilesOf(UUID tableId) {
        return dropped.object(tableId)
                .filter(table -> !store.overlapping(table.folders()).isEmpty())
                .isPresent();
    }

    /** Lists the folders that the caller could release. An auditor gets all. */
    public Page<RestrictedFolder> list(Caller caller, PageRequest request) {
        boolean seesAll = gate.metastore(caller).permits(Operation.READ_GRANTS);
        List<RestrictedFolder> found = new ArrayList<>();
        List<RestrictedFolder> batch = store.after(tokens.number(request, LIST), BATCH_SIZE);
        while (!batch.isEmpty() && found.size() <= request.size()) {
            batch.stream().filter(held -> seesAll || manages(caller, held)).forEach(found::add);
            batch = store.after(batch.get(batch.size() - 1).id(), BATCH_SIZE);
        }
        return tokens.pageByNumber(found, request, LIST, RestrictedFolder::id);
    }

    /** Opens the folder to whoever has the right to its path. */
    public void release(Caller caller, long id) {
        Supplier<RestrictedFolder> held = () -> store.byId(id)
                .orElseThrow(() -> new Failure(ErrorCode.NOT_FOUND, "No restricted folder has the id " + id + "."));
        governance.change(
                () -> held.get().origin().policies().stream()
                        .map(policy -> trashGate.require(caller, Operation.RELEASE_FOLDER, policy.securableId()))
                        .toList()
                        .get(0),
                change -> {
                    RestrictedFolder folder = held.get();
                    store.delete(List.of(folder));
                    change.record(
                            new AuditEvent.Subject(
                                    folder.tableId(),
                                    Address.parse(Kind.TABLE, folder.origin().table())),
                            Map.of("url", folder.folder().toString()));
                    return folder;
                });
    }
}
