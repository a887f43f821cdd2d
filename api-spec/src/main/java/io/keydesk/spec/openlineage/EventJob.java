package io.keydesk.spec.openlineage;

/** What reads and writes datasets. */
public record EventJob(String namespace, String name) {}
