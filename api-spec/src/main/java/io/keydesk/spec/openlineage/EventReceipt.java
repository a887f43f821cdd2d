package io.keydesk.spec.openlineage;

import java.util.List;

/** The tables that the event's outputs were matched to. */
public record EventReceipt(List<String> outputs) {}
