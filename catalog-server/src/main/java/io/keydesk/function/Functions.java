package io.keydesk.function;

import io.keydesk.access.Caller;
import io.keydesk.access.Governance;
import io.keydesk.access.Operation;
import io.keydesk.domain.Address;
import io.keydesk.domain.Details;
import io.keydesk.domain.Kind;
import io.keydesk.domain.Routine;
import io.keydesk.domain.Text;
import io.keydesk.namespace.Edit;
import io.keydesk.namespace.Entry;
import io.keydesk.namespace.Lifecycle;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Creates, changes and drops functions. */
@Service
public class Functions {
    private final Governance governance;
    private final Lifecycle lifecycle;

    Functions(Governance governance, Lifecycle lifecycle) {
        this.governance = governance;
        this.lifecycle = lifecycle;
    }

    public Entry create(Caller caller, Address address, @Nullable String comment, Routine routine) {
        Text.check("comment", comment);
        Text.check("routine_definition", routine.definition());
        Text.check("full_data_type", routine.returnTypeText());
        Text.check("properties", routine.properties());
        Text.check("specific_name", routine.specificName());
        Text.check("external_language", routine.language());
        Stream.concat(routine.inputs().stream(), routine.returnColumns().stream())
                .forEach(parameter -> Text.check("parameter_default", parameter.defaultValue()));
        return governance.change(
                caller,
                Operation.CREATE_FUNCTION,
                address.parent(),
                change -> lifecycle.create(
                        change,
                        UUID.randomUUID(),
                        Kind.FUNCTION,
                        address.name(),
                        new Details.Function(comment, routine)));
    }

    public Entry update(Caller caller, Address address, Edit edit) {
        return governance.change(caller, edit.operation(false), address, change -> {
            Details.Function old = change.authorized().target().details(Details.Function.class);
            return lifecycle.update(change, edit, new Details.Function(edit.commentOr(old.comment()), old.routine()));
        });
    }

    public void drop(Caller caller, Address address) {
        governance.change(caller, Operation.DROP, address, lifecycle::drop);
    }
}
