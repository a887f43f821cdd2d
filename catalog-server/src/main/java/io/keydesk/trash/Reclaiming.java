package io.keydesk.trash;

import static java.util.Objects.requireNonNull;

import io.keydesk.access.Caller;
import io.keydesk.access.Change;
import io.keydesk.access.Operation;
import io.keydesk.domain.Details;
import io.keydesk.domain.Failure;
import io.keydesk.domain.Kind;
import io.keydesk.domain.Securable;
import io.keydesk.domain.Trashed;
import io.keydesk.storage.Locations;
import io.keydesk.store.Claims;
import io.keydesk.store.Dropped;
import org.springframework.stereotype.Component;

/** Claims again, for a restore, the folders that a drop released. */
@Component
class Reclaiming {
    private final Dropped dropped;
    private final Locations locations;
    private final Claims claims;

    Reclaiming(Dropped dropped, Locations locations, Claims claims) {
        this.dropped = dropped;
        this.locations = locations;
        this.claims = claims;
    }

    void claimAgain(Change change, Trashed item) {
        Caller caller = change.authorized().caller();
        for (Dropped.Claim old : dropped.releasedClaims(item.dropped().at())) {
            Securable object = dropped.object(old.securableId()).orElseThrow();
            dropped.release(old);
            try {
                if (object.details() instanceof Details.Container container) {
                    locations.claimStorageRoot(object, requireNonNull(container.storageRoot()));
                } else {
                    locations.claimExternal(caller, object.id(), old.path());
                }
            } catch (Failure taken) {
                throw Trash.refuse(
                        item, "the folder of " + object.name() + " is no longer free. " + taken.getMessage());
            }
            // What another table wrote there meanwhile is not the restorer's to read.
            if (object.details().location() != null
                    && !change.authorized().permits(Operation.ADMINISTER)
                    && dropped.wasUsedSince(old.path(), item.dropped().at())) {
                locations.require(
                        caller,
                        object.kind() == Kind.VOLUME ? Operation.PLACE_VOLUME : Operation.PLACE_TABLE,
                        old.path());
            }
            if (old.stranded()) {
                claims.strand(old.path());
            }
        }
    }
}
