package io.keydesk.storage.check;

import io.keydesk.audit.AuditTrail;
import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Operation;
import io.keydesk.core.Address;
import io.keydesk.core.Failure;
import io.keydesk.core.StoragePath;
import io.keydesk.settings.Settings;
import io.keydesk.storage.CredentialDetails;
import io.keydesk.storage.DatabaseFolder;
import io.keydesk.storage.ExternalLocationDetails;
import io.keydesk.storage.FolderClaimStore;
import io.keydesk.storage.FolderGuard;
import io.keydesk.storage.LocationRules;
import io.keydesk.storage.ReadOnlyStorage;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Proves a store's set-up by using it. The keys that this takes never leave the server, and no answer names a file of a user. */
@Service
public class StorageCheckService {

    /**
     * The result of checking the database and the stores.
     *
     * @param roots the storage roots that no external location covers, and that a check of each location would therefore miss
     */
    public record SiteReport(CheckReport report, List<StoragePath> roots) {}

    private final Gate gate;
    private final FolderGuard guard;
    private final LocationRules locations;
    private final FolderClaimStore claims;
    private final ReadOnlyStorage readOnly;
    private final DatabaseFolder databaseFolder;
    private final List<StorageChecker> checkers;
    private final AuditTrail audit;
    private final Clock clock;
    private final StoragePath defaultRoot;
    private final RunningChecks running = new RunningChecks();

    StorageCheckService(
            Gate gate,
            LocationRules locations,
            FolderClaimStore claims,
            ReadOnlyStorage readOnly,
            DatabaseFolder databaseFolder,
            List<StorageChecker> checkers,
            AuditTrail audit,
            Clock clock,
            Settings settings,
            FolderGuard guard) {
        this.guard = guard;
        this.gate = gate;
        this.locations = locations;
        this.claims = claims;
        this.readOnly = readOnly;
        this.databaseFolder = databaseFolder;
        this.checkers = checkers;
        this.audit = audit;
        this.clock = clock;
        this.defaultRoot = settings.storage().defaultRoot();
    }

    /**
     * Checks a folder.
     *
     * @param credential the credential to try, or null for the one that the folder's keys are made with
     * @param onlyRead whether the check must write nothing, even where it could
     */
    public CheckReport checkFolder(Caller caller, StoragePath given, @Nullable Address credential, boolean onlyRead) {
        // A client that repeats a location's URL may mean a folder that has a percent sign in its name.
        StoragePath folder = given.readings().stream()
                .filter(reading -> claims.holderOf(FolderClaimStore.Purpose.EXTERNAL_LOCATION, reading)
                        .isPresent())
                .findFirst()
                .orElse(given);
        Authorized holder = locations.require(caller, Operation.CHECK_STORAGE, folder);
        // The check says whether a folder holds files, which would tell someone without a grant what partitions a table
        // has.
        if (claims.holderOf(FolderClaimStore.Purpose.DATA, folder.parent()).isPresent()
                || guard.isClosed(folder.parent())) {
            throw Failure.invalid("The location " + folder
                    + " lies inside the folder of a table, volume or model. Check that folder, or one above it.");
        }
        return check(holder, folder, credential, onlyRead);
    }

    /** Checks the folder of an external location, as {@link #checkFolder} does. */
    public CheckReport checkLocation(Caller caller, Address name, @Nullable Address credential, boolean onlyRead) {
        Authorized location = gate.require(caller, Operation.CHECK_STORAGE, name);
        return check(
                location,
                location.target().details(ExternalLocationDetails.class).url(),
                credential,
                onlyRead);
    }

    private CheckReport check(
            Authorized holder, StoragePath folder, @Nullable Address credentialName, boolean onlyRead) {
        CredentialDetails credential = credentialName == null ? null : otherCredential(holder, credentialName);
        if (credential != null) {
            credential.identity().checkReaches(folder);
        }
        StorageChecker checker = checkers.stream()
                .filter(candidate -> candidate.serves(folder))
                .findFirst()
                .orElseThrow();
        StoragePath scratch = StorageCheck.newScratchIn(folder);
        String whyNoWrites = onlyRead ? "The request asked for no writes." : whyNoWrites(scratch, credential);
        // A check that does not write reads a file of the folder itself.
        if (databaseFolder.overlaps(whyNoWrites == null ? scratch : folder)) {
            throw Failure.invalid("The location " + folder + " overlaps the server's database folder.");
        }
        StorageCheck check = new StorageCheck(
                folder, scratch, whyNoWrites, credential, holder.caller().name().toString());
        return running.run(holder.caller(), () -> {
            // The row comes first and names the scratch folder, so that an admin can find it if the server dies
            // half-way.
            Map<String, String> details = new HashMap<>(Map.of("url", folder.toString()));
            if (whyNoWrites == null) {
                details.put("scratch_url", scratch.toString());
            }
            if (credential != null) {
                details.putAll(Map.ofEntries(credential.identity().auditedField()));
            }
            record(holder, details);
            return checker.check(check);
        });
    }

    /** Returns null for the location's own credential. Trying any other takes the right to put it behind a location. */
    private @Nullable CredentialDetails otherCredential(Authorized holder, Address name) {
        if (holder.target().details() instanceof ExternalLocationDetails location
                && gate.lookUpIfThere(holder.caller(), name)
                        .filter(credential -> credential.id().equals(location.credentialId()))
                        .isPresent()) {
            return null;
        }
        return gate.require(holder.caller(), Operation.USE_CREDENTIAL, name)
                .target()
                .details(CredentialDetails.class);
    }

    private @Nullable String whyNoWrites(StoragePath scratch, @Nullable CredentialDetails credential) {
        if (credential != null && credential.readOnly()) {
            return "The credential is read-only.";
        }
        if (readOnly.contains(scratch)) {
            return "The folder " + ReadOnlyStorage.REASON + ".";
        }
        return locations.obstacle(scratch).isPresent()
                ? "The folder belongs to a table, a volume, a model or managed storage."
                : null;
    }

    /** Checks that the database takes a write, and that each store accepts the server. It touches no file. */
    public SiteReport checkSite(Caller caller) {
        Authorized metastore = gate.require(caller, Operation.CHECK_STORAGE, Address.METASTORE);
        return running.run(caller, () -> {
            CheckReport report = new CheckReport();
            record(metastore, Map.of("site", "true"));
            report.pass("database", "The database took a write.");

            List<StoragePath> external = claims.foldersOf(FolderClaimStore.Purpose.EXTERNAL_LOCATION);
            Set<StoragePath> covering = Set.copyOf(external);
            List<StoragePath> roots = Stream.concat(
                            Stream.of(defaultRoot),
                            claims.foldersOf(FolderClaimStore.Purpose.MANAGED_STORAGE).stream()
                                    .map(StoragePath::parent))
                    .distinct()
                    .filter(root -> root.withAncestors().stream().noneMatch(covering::contains))
                    .toList();
            for (StorageChecker checker : checkers) {
                checker.checkStores(
                        Stream.concat(roots.stream(), external.stream())
                                .filter(checker::serves)
                                .toList(),
                        report);
            }
            return new SiteReport(report, roots);
        });
    }

    private void record(Authorized holder, Map<String, String> details) {
        audit.commit(holder.caller().actor().allowed(clock.instant(), holder.operation(), holder.subject(), details));
    }
}
