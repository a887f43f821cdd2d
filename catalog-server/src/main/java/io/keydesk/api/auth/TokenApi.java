package io.keydesk.api.auth;

import io.keydesk.api.http.Bearers;
import io.keydesk.api.http.ErrorShape;
import io.keydesk.domain.Failure;
import io.keydesk.spec.auth.TokenError;
import io.keydesk.spec.unity.ErrorDetail;
import java.util.List;
import org.springframework.stereotype.Component;

/** The token route's error shape. */
@Component
class TokenApi implements ErrorShape {
    static final String UNSUPPORTED_GRANT = "grant_type must be ";

    @Override
    public String pathPrefix() {
        return Bearers.TOKEN_ROUTE;
    }

    @Override
    public TokenError body(Failure failure) {
        String code = failure.code().name();
        String message = failure.getMessage();
        String error = message.startsWith(UNSUPPORTED_GRANT)
                ? "unsupported_grant_type"
                : failure.code().status() >= 500 ? "temporarily_unavailable" : "invalid_request";
        return new TokenError(error, message, code, message, List.of(new ErrorDetail("google.rpc.ErrorInfo", code)));
    }
}
