package io.keydesk.store;

import io.keydesk.domain.Failure;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.stereotype.Component;

/** Part of readiness: whether the statement that every request begins with gets an answer in time. */
@Component("database")
class DatabaseHealth implements HealthIndicator {
    private final Freshness freshness;

    DatabaseHealth(Freshness freshness) {
        this.freshness = freshness;
    }

    @Override
    public Health health() {
        try {
            freshness.confirm(null);
            return Health.up().build();
        } catch (Failure e) {
            return Health.down().build();
        } finally {
            freshness.forget();
        }
    }
}
