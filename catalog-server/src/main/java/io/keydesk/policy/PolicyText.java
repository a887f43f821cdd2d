package io.keydesk.policy;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A policy as people write and read it, with names in the place of ids. A part that is null or empty is not given. */
public record PolicyText(
        @Nullable List<String> to,
        List<String> except,
        @Nullable String tableTag,
        @Nullable String rowFilter,
        @Nullable String mask,
        List<String> columns,
        @Nullable String columnTag,
        @Nullable String comment) {}
