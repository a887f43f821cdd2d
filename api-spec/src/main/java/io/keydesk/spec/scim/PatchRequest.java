package io.keydesk.spec.scim;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

public record PatchRequest(@JsonProperty("Operations") List<PatchOperation> operations) {}
