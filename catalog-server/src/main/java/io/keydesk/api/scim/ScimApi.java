package io.keydesk.api.scim;

import io.keydesk.api.http.ErrorShape;
import io.keydesk.domain.ErrorCode;
import io.keydesk.domain.Failure;
import io.keydesk.domain.Principal;
import io.keydesk.domain.Spelling;
import io.keydesk.spec.scim.Meta;
import io.keydesk.spec.scim.ScimError;
import java.util.List;
import org.springframework.stereotype.Component;

/** SCIM's prefix, media type and error shape. */
@Component
class ScimApi implements ErrorShape {
    static final String BASE = "/api/1.0/unity-control/scim2";
    static final String JSON = "application/scim+json";

    static final List<String> LIST = List.of("urn:ietf:params:scim:api:messages:2.0:ListResponse");

    static int pageSize(int count) {
        return Math.max(0, Math.min(count, 1000));
    }

    static Meta meta(Principal it) {
        return new Meta(
                it.type() == Principal.Type.GROUP ? "Group" : "User",
                Spelling.format(it.createdAt()),
                Spelling.format(it.updatedAt()));
    }

    @Override
    public String pathPrefix() {
        return BASE;
    }

    @Override
    public String contentType() {
        return JSON;
    }

    @Override
    public ScimError body(Failure failure) {
        ErrorCode code = failure.code();
        String type = code == ErrorCode.ALREADY_EXISTS
                ? "uniqueness"
                : code != ErrorCode.INVALID_ARGUMENT
                        ? null
                        : failure.getMessage().startsWith(Syntax.BAD_FILTER) ? "invalidFilter" : "invalidValue";
        return new ScimError(
                List.of("urn:ietf:params:scim:api:messages:2.0:Error"),
                String.valueOf(code.status()),
                type,
                failure.getMessage(),
                code.name(),
                failure.getMessage());
    }
}
