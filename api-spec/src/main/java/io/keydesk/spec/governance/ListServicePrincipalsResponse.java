package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** In name order. */
public record ListServicePrincipalsResponse(
        @JsonProperty("service_principals") List<ServicePrincipalInfo> servicePrincipals,
        @JsonProperty("next_page_token") @Nullable String nextPageToken) {}
