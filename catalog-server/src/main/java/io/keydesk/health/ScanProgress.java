package io.keydesk.health;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Collects what a scan finds, and stores it a few times a second, since a commit for each table would cost more than its check. */
final class ScanProgress implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofMillis(250);

    private final ReconciliationStore scans;
    private final UUID scanId;
    private final List<Finding> findings = new ArrayList<>();
    private int tables;
    private long storedAt = System.nanoTime();

    ScanProgress(ReconciliationStore scans, UUID scanId) {
        this.scans = scans;
        this.scanId = scanId;
    }

    void add(int tablesScanned, List<Finding> found) {
        tables += tablesScanned;
        findings.addAll(found);
        if (System.nanoTime() - storedAt > INTERVAL.toNanos()) {
            store();
        }
    }

    private void store() {
        int count = tables;
        List<Finding> found = List.copyOf(findings);
        // A commit that is not confirmed may have happened, so nothing is stored twice.
        tables = 0;
        findings.clear();
        scans.addProgress(scanId, count, found);
        storedAt = System.nanoTime();
    }

    @Override
    public void close() {
        store();
    }
}
