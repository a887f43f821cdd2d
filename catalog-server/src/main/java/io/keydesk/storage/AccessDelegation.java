package io.keydesk.storage;

import io.keydesk.audit.AuditTrail;
import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Operation;
import io.keydesk.change.AuditEvent;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.StoragePath;
import io.keydesk.storage.key.Delegation;
import io.keydesk.storage.key.KeyScope;
import io.keydesk.storage.key.VendedKey;
import io.keydesk.storage.signing.RequestSigner;
import io.keydesk.storage.signing.SignedRequest;
import io.keydesk.storage.signing.UnsignedRequest;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/**
 * Chooses between a key and remote signing for an Iceberg client, and has its requests signed. Each request is authorized.
 * The audit trail and the register of live keys get one row for each lease, which is one caller's reads, or its writes, of
 * one table during some minutes.
 */
@Service
public class AccessDelegation {
    private static final Set<Kind> TABLES = Set.of(Kind.TABLE, Kind.STAGING_TABLE);

    private final Gate gate;
    private final CredentialVendor vendor;
    private final StorageProviders providers;
    private final RequestSigner signer;
    private final LiveKeyRegister liveKeys;
    private final FolderClaimStore claims;
    private final AuditTrail audit;
    private final Clock clock;
    private final Counter signatures;

    AccessDelegation(
            Gate gate,
            CredentialVendor vendor,
            StorageProviders providers,
            RequestSigner signer,
            LiveKeyRegister liveKeys,
            FolderClaimStore claims,
            AuditTrail audit,
            Clock clock,
            MeterRegistry metrics) {
        this.gate = gate;
        this.vendor = vendor;
        this.providers = providers;
        this.signer = signer;
        this.liveKeys = liveKeys;
        this.claims = claims;
        this.audit = audit;
        this.clock = clock;
        this.signatures = metrics.counter("keydesk.signatures");
    }

    public boolean signsAnywhere() {
        return signer.signsAnywhere();
    }

    /**
     * Returns the way to a table's files that both the store and the client have. A key is preferred, since it spares the server
     * a request for each file.
     *
     * @return null if the client asked for nothing that the store offers, or the folder needs nothing
     */
    public @Nullable VendedKey delegate(Authorized table, Delegation accepted, Supplier<VendedKey> key) {
        StoragePath folder = table.target().folder();
        checkCanDelegate(folder, accepted);
        Delegation offered = providers.offers(folder);
        if (offered.hasKeys() && accepted.hasKeys()) {
            return key.get();
        }
        return offered.hasSigning() && accepted.hasSigning()
                ? new VendedKey(table.target().folders(), /* write= */ false, signer.describe(folder))
                : null;
    }

    /** Tells a client that takes only keys what it needs, if the store gives none. It would otherwise fail at its first file. */
    public void checkCanDelegate(StoragePath folder, Delegation accepted) {
        if (accepted == Delegation.KEYS && providers.offers(folder) == Delegation.SIGNING) {
            throw CredentialVendor.onlySigned(folder);
        }
    }

    /** Authorizes a read of the table that a request leads into. The refusal is the same whatever is there, or if nothing is. */
    public Authorized requireTableOf(Caller caller, UnsignedRequest request) {
        StoragePath folder = signer.parse(request).folder();
        return claims.holderOf(FolderClaimStore.Purpose.DATA, folder)
                .flatMap(id -> gate.lookUp(caller, id))
                .filter(holder -> TABLES.contains(holder.kind()))
                .flatMap(table -> table.ifPermits(Operation.VEND_READ))
                .or(() -> vendor.ownCopyAt(caller, folder))
                .orElseThrow(() -> gate.refuse(
                        caller,
                        Operation.VEND_READ,
                        null,
                        caller.name() + " may read no table that holds " + folder + "."));
    }

    /**
     * Signs a request that touches nothing but the table's files.
     *
     * @param reader the table, authorized for a read key
     * @param checkTakesWrites throws if the protocol allows no writes to this table
     */
    public SignedRequest sign(Authorized reader, UnsignedRequest request, Consumer<Authorized> checkTakesWrites) {
        vendor.checkHasFiles(reader);
        List<StoragePath> folders = reader.target().folders();
        if (!providers.offers(folders.get(0)).hasSigning()) {
            throw new Failure(
                    ErrorCode.FAILED_PRECONDITION,
                    "Requests for " + folders.get(0)
                            + " are not signed. That takes an S3 store whose keydesk.storage.s3[n].access is signing or both.");
        }
        RequestSigner.ParsedRequest parsed = signer.parse(request);
        Authorized table = parsed.writes() ? gate.require(reader, Operation.VEND_READ_WRITE) : reader;
        if (parsed.writes()) {
            checkTakesWrites.accept(table);
        }
        if (!parsed.staysWithin(folders)) {
            throw gate.refuse(
                    table.caller(),
                    table.operation(),
                    table.subject(),
                    "The request is not signed, because it reaches outside the table's folder " + folders.get(0) + ".");
        }
        vendor.checkIsWritable(table, folders);
        KeyScope scope = vendor.scopeOf(table, folders);
        SignedRequest signed = parsed.sign(vendor.recipient(table), scope, lease -> register(table, scope, lease));
        signatures.increment();
        return signed;
    }

    private void register(Authorized table, KeyScope scope, AuditEvent.Key lease) {
        liveKeys.addForObject(table, scope, lease, /* signing= */ true);
        Map<String, Object> details = Map.of(
                "url",
                scope.folder().toString(),
                "expires_at",
                lease.expiresAt().toString(),
                "signing",
                true);
        audit.commit(table.caller()
                .actor()
                .allowed(clock.instant(), table.operation(), table.subject(), details)
                .withKey(lease));
    }
}
