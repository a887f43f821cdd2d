package io.keydesk.spec.openlineage;

/** One execution of a job. */
public record EventRun(String runId) {}
