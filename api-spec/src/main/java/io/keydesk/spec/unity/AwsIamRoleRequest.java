package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;

public record AwsIamRoleRequest(@JsonProperty("role_arn") String roleArn) {}
