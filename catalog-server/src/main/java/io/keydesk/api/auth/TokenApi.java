package io.keydesk.api.auth;

import io.keydesk.api.http.Bearers;
import io.keydesk.api.http.ErrorShape;
import io.keydesk.domain.ErrorCode;
import io.keydesk.domain.Failure;
import io.keydesk.spec.auth.TokenError;
import io.keydesk.spec.unity.ErrorDetail;
import java.util.List;
import java.util.Locale;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The error shape of the token routes. */
@Configuration(proxyBeanMethods = false)
class TokenApi {
    @Bean
    ErrorShape tokenErrors() {
        return new OAuthErrors(Bearers.TOKEN_ROUTE);
    }

    @Bean
    ErrorShape icebergTokenErrors() {
        return new OAuthErrors(Bearers.ICEBERG_TOKEN_ROUTE);
    }

    @Bean
    ErrorShape icebergAliasTokenErrors() {
        return new OAuthErrors(Bearers.ICEBERG_ALIAS_TOKEN_ROUTE);
    }

    private record OAuthErrors(String pathPrefix) implements ErrorShape {
        @Override
        public String challenge(Failure failure) {
            return failure.code() == ErrorCode.INVALID_CLIENT ? "Basic realm=\"keydesk\"" : "Bearer";
        }

        @Override
        public TokenError body(Failure failure) {
            ErrorCode code = failure.code();
            String error = code == ErrorCode.INVALID_CLIENT || code == ErrorCode.UNSUPPORTED_GRANT_TYPE
                    ? code.name().toLowerCase(Locale.ROOT)
                    : code == ErrorCode.RESOURCE_EXHAUSTED || code.status() >= 500
                            ? "temporarily_unavailable"
                            : "invalid_request";
            // Unity Catalog's clients know only its own codes.
            String known = (code == ErrorCode.INVALID_CLIENT
                            ? ErrorCode.UNAUTHENTICATED
                            : code == ErrorCode.UNSUPPORTED_GRANT_TYPE ? ErrorCode.INVALID_ARGUMENT : code)
                    .name();
            return new TokenError(
                    error,
                    failure.getMessage(),
                    known,
                    failure.getMessage(),
                    List.of(new ErrorDetail("google.rpc.ErrorInfo", known)));
        }
    }
}
