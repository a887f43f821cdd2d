package io.keydesk.table.iceberg;

import static java.util.stream.Collectors.joining;

import io.keydesk.access.Authorized;
import io.keydesk.access.Caller;
import io.keydesk.access.Gate;
import io.keydesk.access.Operation;
import io.keydesk.domain.Address;
import io.keydesk.domain.DataFormat;
import io.keydesk.domain.Details;
import io.keydesk.domain.ErrorCode;
import io.keydesk.domain.Failure;
import io.keydesk.domain.Kind;
import io.keydesk.domain.Name;
import io.keydesk.domain.Securable;
import io.keydesk.domain.TableType;
import io.keydesk.store.Securables;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** The gate, with Iceberg's idea of what exists and its wording of what does not. */
@Component
class Names {
    private final Gate gate;
    private final Securables securables;

    Names(Gate gate, Securables securables) {
        this.gate = gate;
        this.securables = securables;
    }

    /** Without the catalog, which is the client's warehouse. */
    static String of(Address address) {
        return address.parts().stream().skip(1).map(Name::toString).collect(joining("."));
    }

    static <R> R inNamespace(Address schema, Supplier<R> work) {
        try {
            return work.get();
        } catch (Failure e) {
            throw e.code() == ErrorCode.SCHEMA_NOT_FOUND ? Namespaces.notFound(of(schema)) : e;
        }
    }

    Authorized schema(Caller caller, Operation operation, Address schema) {
        return inNamespace(schema, () -> gate.require(caller, operation, schema));
    }

    /** An Iceberg table or view, or a Delta table, which may have Iceberg metadata. Anything else does not exist here. */
    Authorized readable(Caller caller, Operation operation, Address address, Sort sort) {
        Authorized found;
        try {
            found = gate.require(caller, operation, address);
        } catch (Failure e) {
            throw e.code().status() == 404 ? sort.notFound(of(address)) : e;
        }
        if (!mayBe(found.target(), sort)) {
            throw sort.notFound(of(address));
        }
        return found;
    }

    Authorized writable(Caller caller, Operation operation, Address address, Sort sort) {
        Authorized found = readable(caller, operation, address, sort);
        if (!isIceberg(found.target())) {
            throw Failure.invalid(of(address) + " is a Delta table. Over Iceberg it can at most be read.");
        }
        return found;
    }

    static boolean isIceberg(Securable table) {
        return table.details(Details.Table.class).format() == DataFormat.ICEBERG;
    }

    static boolean mayBe(Securable table, Sort sort) {
        Details.Table details = table.details(Details.Table.class);
        return Sort.of(table) == sort && (isIceberg(table) || details.type() == TableType.MANAGED);
    }

    Optional<Sort> taken(Authorized schema, Name name) {
        return securables.child(schema.target().id(), Kind.TABLE, name).map(Sort::of);
    }

    void checkFree(Authorized schema, Address address, Sort wanted) {
        taken(schema, address.name()).ifPresent(other -> {
            throw new Failure(
                    ErrorCode.TABLE_ALREADY_EXISTS,
                    other.title() + (other == wanted ? "" : " with same name") + " already exists: " + of(address));
        });
    }
}
