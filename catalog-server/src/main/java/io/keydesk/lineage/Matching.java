package io.keydesk.lineage;

import io.keydesk.access.Authorized;
import io.keydesk.access.Caller;
import io.keydesk.access.Gate;
import io.keydesk.access.Operation;
import io.keydesk.domain.Address;
import io.keydesk.domain.Failure;
import io.keydesk.domain.Kind;
import io.keydesk.domain.StoragePath;
import io.keydesk.store.Claims;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/** Finds the tables behind an event's datasets, by storage path or else by name. */
@Component
class Matching {

    private final Gate gate;
    private final Claims claims;

    Matching(Gate gate, Claims claims) {
        this.gate = gate;
        this.claims = claims;
    }

    /** Refuses a sender who may not write it. The path of a hidden table is like any unknown one, so nobody can map the storage. */
    Optional<Authorized> output(Caller sender, Event.Dataset dataset) {
        return first(
                dataset,
                path -> at(sender, path)
                        .filter(table -> table.permits(Operation.GET))
                        .map(table -> gate.require(table, Operation.RECORD_LINEAGE)),
                address -> {
                    try {
                        return Optional.of(gate.require(sender, Operation.RECORD_LINEAGE, address));
                    } catch (Failure e) {
                        if (e.code().status() != 404) {
                            throw e;
                        }
                        return Optional.empty();
                    }
                });
    }

    /** The sender need not be able to see it, and so must not be told of it. */
    Optional<Authorized> input(Caller sender, Event.Dataset dataset) {
        return first(dataset, path -> at(sender, path), address -> gate.lookUpIfThere(sender, address));
    }

    private static Optional<Authorized> first(
            Event.Dataset dataset,
            Function<StoragePath, Optional<Authorized>> byPath,
            Function<Address, Optional<Authorized>> byName) {
        for (DatasetName name : dataset.names()) {
            Optional<Authorized> found =
                    name.path().flatMap(byPath).or(() -> name.address().flatMap(byName));
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    private Optional<Authorized> at(Caller sender, StoragePath path) {
        return claims.holderOf(Claims.Purpose.DATA, path)
                .flatMap(id -> gate.lookUp(sender, id))
                .filter(found -> found.target().kind() == Kind.TABLE);
    }
}
