package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;

public record MetastoreSummary(@JsonProperty("metastore_id") String metastoreId) {}
