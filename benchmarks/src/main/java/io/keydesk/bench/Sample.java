package io.keydesk.bench;

import java.util.List;
import java.util.stream.DoubleStream;

/** What one round measured. Rates are a second. */
record Sample(double rate, double p50Millis, double p99Millis, double backgroundRate) {
    static Sample median(List<Sample> rounds) {
        return new Sample(
                median(rounds.stream().mapToDouble(Sample::rate)),
                median(rounds.stream().mapToDouble(Sample::p50Millis)),
                median(rounds.stream().mapToDouble(Sample::p99Millis)),
                median(rounds.stream().mapToDouble(Sample::backgroundRate)));
    }

    static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
