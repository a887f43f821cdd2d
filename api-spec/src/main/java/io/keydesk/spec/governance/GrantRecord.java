package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/** One row of the grants table. Ownership appears as the privilege {@code OWNER}. */
public record GrantRecord(
        String principal,
        @JsonProperty("securable_type") String securableType,
        String securable,
        String privilege,
        @JsonProperty("granted_by") String grantedBy,
        @JsonProperty("granted_at") String grantedAt,
        @Nullable String reason,
        @JsonProperty("expires_at") @Nullable String expiresAt,
        @JsonProperty("revoked_by") @Nullable String revokedBy,
        @JsonProperty("revoked_at") @Nullable String revokedAt,
        @JsonProperty("revoke_reason") @Nullable String revokeReason) {}
