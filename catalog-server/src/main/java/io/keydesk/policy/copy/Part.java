package io.keydesk.policy.copy;

import java.util.List;
import java.util.UUID;

/**
 * A part is some files of a filtered copy, made from some files of its source. So a change of the source costs only the parts that it
 * touches.
 *
 * @param sources the worker's digest of each source file
 */
public record Part(UUID id, List<String> sources) {}
