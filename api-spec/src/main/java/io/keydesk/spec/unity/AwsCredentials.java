package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;

public record AwsCredentials(
        @JsonProperty("access_key_id") String accessKeyId,
        @JsonProperty("secret_access_key") String secretAccessKey,
        @JsonProperty("session_token") String sessionToken) {
    @Override
    public String toString() {
        return accessKeyId;
    }
}
