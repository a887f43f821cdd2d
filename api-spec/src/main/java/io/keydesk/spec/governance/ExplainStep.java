package io.keydesk.spec.governance;

import java.util.List;

/** One privilege that the action takes. */
public record ExplainStep(String needs, String on, boolean held, List<AccessVia> via) {}
