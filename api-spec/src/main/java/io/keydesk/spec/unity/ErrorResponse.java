package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

public record ErrorResponse(@JsonProperty("error_code") String errorCode, String message, List<ErrorDetail> details) {}
