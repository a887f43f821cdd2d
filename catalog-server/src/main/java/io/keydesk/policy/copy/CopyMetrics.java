package io.keydesk.policy.copy;

import io.keydesk.settings.Settings;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.stereotype.Component;

/** Gives the number, the size and the lag of the filtered copies, as of the cleaner's last round. */
@Component
class CopyMetrics {
    private final Map<CopyState, AtomicLong> counts = new EnumMap<>(CopyState.class);
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicLong lagSeconds = new AtomicLong();
    private final PartStore parts;
    private final Duration maxStaleness;
    private final Clock clock;

    CopyMetrics(MeterRegistry metrics, PartStore parts, Settings settings, Clock clock) {
        this.parts = parts;
        this.maxStaleness = settings.filtering().maxStaleness();
        this.clock = clock;
        for (CopyState state : CopyState.values()) {
            counts.put(
                    state,
                    metrics.gauge(
                            "keydesk.filtered.copies",
                            Tags.of("state", state.name().toLowerCase(Locale.ROOT)),
                            new AtomicLong()));
        }
        metrics.gauge("keydesk.filtered.bytes", bytes);
        metrics.gauge("keydesk.filtered.lag.seconds", lagSeconds);
    }

    void update(List<Copy> copies) {
        Instant now = clock.instant();
        counts.forEach((state, count) -> count.set(copies.stream()
                .filter(copy -> copy.state(now, maxStaleness) == state)
                .count()));
        bytes.set(copies.isEmpty() ? 0 : parts.totalBytes());
        lagSeconds.set(copies.stream()
                .mapToLong(copy -> copy.lag(now).toSeconds())
                .max()
                .orElse(0));
    }
}
