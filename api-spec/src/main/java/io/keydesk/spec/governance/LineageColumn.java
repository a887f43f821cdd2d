package io.keydesk.spec.governance;

/** A column of the source, and one of the target that was made from it. */
public record LineageColumn(String from, String to) {}
