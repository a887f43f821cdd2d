package io.keydesk.spec.governance;

import java.util.List;

/** Nearest first. */
public record LineageResponse(List<LineageEdge> edges, boolean truncated) {}
