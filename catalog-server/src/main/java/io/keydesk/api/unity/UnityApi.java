package io.keydesk.api.unity;

import io.keydesk.api.http.ErrorShape;
import io.keydesk.domain.Failure;
import io.keydesk.spec.unity.ErrorDetail;
import io.keydesk.spec.unity.ErrorResponse;
import java.util.List;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;

/** The API's prefix and its error shape, which also serves every route that has none of its own. */
@Component
class UnityApi implements ErrorShape {
    static final String BASE = "/api/2.1/unity-catalog";

    @Override
    public String pathPrefix() {
        return "";
    }

    @Override
    public String contentType() {
        return MediaType.APPLICATION_JSON_VALUE;
    }

    @Override
    public ErrorResponse body(Failure failure) {
        String code = failure.code().name();
        return new ErrorResponse(code, failure.getMessage(), List.of(new ErrorDetail("google.rpc.ErrorInfo", code)));
    }
}
