package io.keydesk.spec.governance;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The version is a Delta log's number, or an Iceberg metadata file. */
public record TableHealthResponse(boolean healthy, @Nullable String version, List<FindingRecord> findings) {}
