package io.keydesk.db.postgres;

import static java.util.stream.Collectors.joining;

import java.util.Map;

/** Sets the parameters of PostgreSQL that the server relies on. */
final class SessionSettings {
    private SessionSettings() {}

    /**
     * Returns the columns of a query that sets them, for the transaction or else for the session.
     *
     * <p>Just-in-time compilation is off. In a large catalog, PostgreSQL would spend a second compiling the conditions of a report
     * that takes milliseconds to run.
     */
    static String asColumns(Timeouts timeouts, boolean forTransaction) {
        Map<String, Object> settings = Map.of(
                "lock_timeout", timeouts.lock().toMillis(),
                "idle_in_transaction_session_timeout",
                        timeouts.idleInTransaction().toMillis(),
                "jit", "off");
        return settings.entrySet().stream()
                .map(setting ->
                        "set_config('%s', '%s', %s)".formatted(setting.getKey(), setting.getValue(), forTransaction))
                .collect(joining(", "));
    }
}
