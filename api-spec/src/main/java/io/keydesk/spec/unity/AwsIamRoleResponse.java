package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

public record AwsIamRoleResponse(
        @JsonProperty("role_arn") String roleArn,
        @JsonProperty("unity_catalog_iam_arn") @Nullable String unityCatalogIamArn,
        @JsonProperty("external_id") String externalId) {}
