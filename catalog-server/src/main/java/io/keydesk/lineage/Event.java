package io.keydesk.lineage;

import io.keydesk.domain.Failure;
import io.keydesk.domain.Text;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a job says that it read and wrote.
 *
 * @param runId null if it describes the job and no run of it
 */
public record Event(Instant time, @Nullable String runId, String job, List<Dataset> inputs, List<Output> outputs) {
    private static final int MOST_DATASETS = 1000;
    static final int MOST_PAIRS = 10_000;

    /** @param names its own, then those that its symlinks give */
    public record Dataset(List<DatasetName> names) {}

    public record Output(Dataset dataset, List<Derivation> columns) {}

    public record Derivation(DatasetName source, String sourceColumn, String column) {
        public Derivation {
            Text.checkLabel("A column's name", sourceColumn);
            Text.checkLabel("A column's name", column);
        }
    }

    public Event {
        Text.checkLabel("The job's name", job);
        long sources = inputs.size()
                + outputs.stream()
                        .flatMap(output -> output.columns().stream())
                        .map(Derivation::source)
                        .distinct()
                        .count();
        if (sources + outputs.size() > MOST_DATASETS) {
            throw Failure.invalid("The event names more datasets than the limit of 1,000.");
        }
        checkPairs(Math.max(inputs.size(), sources - inputs.size()), outputs.size());
    }

    static void checkPairs(long inputs, long outputs) {
        if (inputs * outputs > MOST_PAIRS) {
            throw Failure.invalid("The run's inputs and outputs make more edges than the limit of 10,000.");
        }
    }
}
