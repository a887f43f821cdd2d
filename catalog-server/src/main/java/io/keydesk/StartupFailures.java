package io.keydesk;

import io.keydesk.settings.BadSetting;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.boot.web.server.PortInUseException;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Turns the usual reasons for a failed start into one sentence, in place of a stack trace. */
@Order(Ordered.HIGHEST_PRECEDENCE)
class StartupFailures implements FailureAnalyzer {
    @Override
    public @Nullable FailureAnalysis analyze(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            String sentence = sentence(cause);
            if (sentence != null) {
                return new FailureAnalysis(sentence, null, cause);
            }
        }
        return null;
    }

    private static @Nullable String sentence(Throwable cause) {
        if (cause instanceof BadSetting) {
            return cause.getMessage();
        }
        if (cause instanceof PortInUseException taken) {
            return "Port " + taken.getPort()
                    + " is taken: stop what uses it, or choose another with the setting server.port.";
        }
        if (cause instanceof SQLException sql && sql.getErrorCode() == org.h2.api.ErrorCode.DATABASE_ALREADY_OPEN_1) {
            return "Another process is using the database in keydesk.data-dir: stop it, or choose another folder.";
        }
        // The SQL states for no connection, no login and no such database.
        if (cause instanceof SQLException sql
                && String.valueOf(sql.getSQLState()).matches("(08|28|3D).*")) {
            return "The database at spring.datasource.url did not let spring.datasource.username in (SQL state "
                    + sql.getSQLState() + "): check both, and the password.";
        }
        return null;
    }
}
