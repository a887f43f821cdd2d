package io.keydesk.storage;

import io.keydesk.domain.StoragePath;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What one key opens.
 *
 * @param until when the access ends, if that can be before the key would
 */
record Scope(StoragePath folder, boolean write, @Nullable Instant until) {}
