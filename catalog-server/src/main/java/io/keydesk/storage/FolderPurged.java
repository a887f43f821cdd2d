package io.keydesk.storage;

import io.keydesk.core.StoragePath;

/** Is published when a purge has deleted all files in a dropped object's folder. */
public record FolderPurged(StoragePath folder) {}
