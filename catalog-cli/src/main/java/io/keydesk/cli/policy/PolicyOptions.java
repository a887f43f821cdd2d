package io.keydesk.cli.policy;

import io.keydesk.cli.http.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

/** This class holds the options that say what a policy does. */
final class PolicyOptions {
    @Option(
            names = "--row-filter",
            paramLabel = "CONDITION",
            description = "Readers see the rows for which it is true.")
    @Nullable
    String rowFilter;

    @Option(names = "--mask", paramLabel = "MASK", description = "NULL, REDACT, HASH, LAST_4 or YEAR.")
    @Nullable
    String mask;

    @Option(names = "--column", paramLabel = "COLUMN", description = "A column to mask. Once for each.")
    @Nullable
    List<String> columns;

    @Option(names = "--column-tag", paramLabel = "KEY[=VALUE]", description = "Masks the columns that have this tag.")
    @Nullable
    String columnTag;

    @Option(
            names = "--table-tag",
            paramLabel = "KEY[=VALUE]",
            description = "Reaches only tables that have or inherit this tag.")
    @Nullable
    String tableTag;

    @Option(
            names = "--to",
            paramLabel = "PRINCIPAL",
            description = "Whom it restricts. Once for each. Default: everyone, admins too.")
    @Nullable
    List<String> to;

    @Option(
            names = "--except",
            paramLabel = "PRINCIPAL",
            description = "Whom it spares, such as the table's writers. Once for each.")
    @Nullable
    List<String> except;

    @Option(names = "--comment", paramLabel = "TEXT", description = "What it is for.")
    @Nullable
    String comment;

    ObjectNode fields() {
        return Json.object(
                "to",
                to,
                "except",
                except,
                "table_tag",
                tableTag,
                "row_filter",
                rowFilter,
                "mask",
                mask,
                "columns",
                columns,
                "column_tag",
                columnTag,
                "comment",
                comment);
    }
}
