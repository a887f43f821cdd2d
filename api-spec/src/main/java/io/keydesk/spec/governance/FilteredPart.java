package io.keydesk.spec.governance;

import java.util.List;

/** Some files of a filtered copy, with the worker's digest of each source file that they were made from. */
public record FilteredPart(String id, List<String> sources) {}
