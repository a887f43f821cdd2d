package io.keydesk.table.iceberg;

import static java.util.stream.Collectors.joining;

import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Operation;
import io.keydesk.core.Address;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.Name;
import io.keydesk.object.Securable;
import io.keydesk.object.SecurableStore;
import io.keydesk.table.conversion.IcebergReads;
import io.keydesk.table.state.DataFormat;
import io.keydesk.table.state.TableDetails;
import io.keydesk.table.state.TableStateStore;
import io.keydesk.table.state.TableType;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/**
 * Asks the {@link Gate} on behalf of Iceberg clients. It hides what they cannot load, and words its failures as they
 * expect.
 */
@Component
class IcebergGate {
    private final Gate gate;
    private final SecurableStore securables;

    private final TableStateStore states;

    IcebergGate(Gate gate, SecurableStore securables, TableStateStore states) {
        this.states = states;
        this.gate = gate;
        this.securables = securables;
    }

    /** Returns the name as an Iceberg client knows it, without the catalog, which is the client's warehouse. */
    static String nameOf(Address address) {
        return address.parts().stream().skip(1).map(Name::toString).collect(joining("."));
    }

    static <R> R inNamespace(Address schema, Supplier<R> work) {
        try {
            return work.get();
        } catch (Failure e) {
            throw e.code() == ErrorCode.SCHEMA_NOT_FOUND ? IcebergNamespaceService.notFound(nameOf(schema)) : e;
        }
    }

    Authorized schema(Caller caller, Operation operation, Address schema) {
        return inNamespace(schema, () -> gate.require(caller, operation, schema));
    }

    /**
     * Authorizes an operation on an Iceberg table or view, on a managed Delta table, which may have Iceberg metadata, or on a
     * Delta table that is set to be converted. Any other table is reported as not found.
     */
    Authorized readable(Caller caller, Operation operation, Address address, RelationType relationType) {
        Authorized relation;
        try {
            relation = gate.require(caller, operation, address);
        } catch (Failure e) {
            throw e.code().status() == 404 ? relationType.notFound(nameOf(address)) : e;
        }
        if (!mayBeServedAs(relation.target(), relationType)
                || (isExternalDelta(relation.target()) && !isConverted(relation))) {
            throw relationType.notFound(nameOf(address));
        }
        return relation;
    }

    Authorized writable(Caller caller, Operation operation, Address address, RelationType relationType) {
        Authorized relation = readable(caller, operation, address, relationType);
        if (!isIceberg(relation.target())) {
            throw Failure.invalid(nameOf(address) + " is a Delta table. Over Iceberg it can at most be read.");
        }
        return relation;
    }

    static boolean isIceberg(Securable table) {
        return table.details(TableDetails.class).format() == DataFormat.ICEBERG;
    }

    static boolean mayBeServedAs(Securable table, RelationType relationType) {
        TableDetails details = table.details(TableDetails.class);
        return RelationType.of(table) == relationType
                && (isIceberg(table) || details.type() == TableType.MANAGED || isExternalDelta(table));
    }

    private static boolean isExternalDelta(Securable table) {
        TableDetails details = table.details(TableDetails.class);
        return details.format() == DataFormat.DELTA && details.type() == TableType.EXTERNAL;
    }

    private boolean isConverted(Authorized table) {
        return IcebergReads.isOn(table.chain(), table.target(), states.shown(table.target()));
    }

    /** Returns whether a table or a view has this name, or nothing if the name is free. */
    Optional<RelationType> holderOfName(Authorized schema, Name name) {
        return securables.child(schema.target().id(), Kind.TABLE, name).map(RelationType::of);
    }

    void checkFree(Authorized schema, Address address, RelationType wanted) {
        holderOfName(schema, address.name()).ifPresent(holder -> {
            throw new NameTaken(holder, wanted, address);
        });
    }

    /** A table or a view has the name already. */
    static final class NameTaken extends Failure {
        final RelationType holder;

        NameTaken(RelationType holder, RelationType wanted, Address address) {
            super(
                    ErrorCode.TABLE_ALREADY_EXISTS,
                    holder.title() + (holder == wanted ? "" : " with same name") + " already exists: "
                            + nameOf(address));
            this.holder = holder;
        }
    }
}
