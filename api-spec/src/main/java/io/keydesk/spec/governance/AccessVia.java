package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A grant or ownership, who holds it, and the groups that lead there. With {@code last_seen}, the first of them came from a token. */
public record AccessVia(
        String privilege,
        @JsonProperty("securable_type") String securableType,
        String securable,
        String principal,
        List<String> groups,
        @JsonProperty("last_seen") boolean lastSeen,
        @JsonProperty("expires_at") @Nullable String expiresAt) {}
