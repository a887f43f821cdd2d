package io.keydesk.db.postgres;

import java.time.Duration;

/**
 * Limits how long a connection may wait, or keep others waiting.
 *
 * @param lock how long a statement waits for a lock
 * @param idleInTransaction how long PostgreSQL lets a silent client keep its locks
 * @param answer how long the client waits for a silent PostgreSQL
 */
record Timeouts(Duration lock, Duration idleInTransaction, Duration answer) {}
