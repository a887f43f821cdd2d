package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/** @param accessPoint the URL of a store that is not AWS, under the name from which deltalake takes it */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record AwsCredentials(
        @JsonProperty("access_key_id") String accessKeyId,
        @JsonProperty("secret_access_key") String secretAccessKey,
        @JsonProperty("session_token") String sessionToken,
        @JsonProperty("access_point") @Nullable String accessPoint,
        @Nullable String endpoint,
        String region,
        @JsonProperty("path_style") boolean pathStyle) {
    @Override
    public String toString() {
        return accessKeyId;
    }
}
