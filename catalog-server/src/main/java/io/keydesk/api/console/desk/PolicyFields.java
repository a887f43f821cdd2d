package io.keydesk.api.console.desk;

import com.google.common.base.Strings;
import io.keydesk.api.console.page.FieldFailure;
import io.keydesk.api.console.page.Ui;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.TextFormats;
import io.keydesk.policy.Mask;
import io.keydesk.policy.PolicyService;
import io.keydesk.policy.PolicyText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads the fields of a policy's form, and finds the one that a refusal is about. */
final class PolicyFields {
    static final PolicyText BLANK = new PolicyText(null, List.of(), null, null, null, List.of(), null, null);

    private static final String ALL_ROWS = "TRUE";

    private PolicyFields() {}

    /** @param before the policy that the form started with */
    static PolicyText read(Ui ui, PolicyText before) {
        List<String> to = lines(ui, "to", List.of());
        String filter = Strings.emptyToNull(ui.text("row_filter").strip());
        String mask = ui.optional(
                "mask", text -> TextFormats.parse(Mask.class, "mask", text).name());
        List<String> columns = lines(ui, "columns", before.columns());
        String columnTag = ui.optionalLabel("column_tag");
        boolean namesColumns = !columns.isEmpty() || columnTag != null;
        if (mask == null && namesColumns) {
            throw new FieldFailure("mask", "Choose a mask for the columns.");
        }
        if (mask == null && filter == null) {
            throw new FieldFailure("row_filter", "Write a row filter, choose a mask, or do both.");
        }
        if (mask != null && columns.isEmpty() == (columnTag == null)) {
            throw new FieldFailure("columns", "Name the columns to mask, or give their tag, and not both.");
        }
        return new PolicyText(
                to.isEmpty() ? null : to,
                lines(ui, "except", List.of()),
                ui.optionalLabel("table_tag"),
                filter,
                mask,
                columns,
                columnTag,
                ui.text("comment"));
    }

    /** A column's name can begin or end with a space, so a line that the form started with is kept as it is. */
    private static List<String> lines(Ui ui, String field, List<String> initial) {
        return ui.text(field)
                .lines()
                .map(line -> initial.contains(line) ? line : line.strip())
                .filter(line -> !line.isEmpty())
                .toList();
    }

    /**
     * Blames the first field that gets the same refusal when it is tried alone. A refusal that even an empty policy gets is no
     * field's fault.
     */
    static Failure blame(Failure refusal, PolicyText text, Function<PolicyText, PolicyService.Outcome> dryRun) {
        Predicate<PolicyText> getsTheSame = part -> {
            try {
                PolicyService.Outcome unused = dryRun.apply(part);
                return false;
            } catch (Failure e) {
                return Objects.equals(e.getMessage(), refusal.getMessage());
            }
        };
        if (refusal.code() != ErrorCode.INVALID_ARGUMENT
                || getsTheSame.test(filtering(null, List.of(), null, ALL_ROWS))) {
            return refusal;
        }
        Map<String, PolicyText> parts = new LinkedHashMap<>();
        parts.put("to", filtering(text.to(), List.of(), null, ALL_ROWS));
        parts.put("except", filtering(null, text.except(), null, ALL_ROWS));
        parts.put("table_tag", filtering(null, List.of(), text.tableTag(), ALL_ROWS));
        parts.put("row_filter", filtering(null, List.of(), null, text.rowFilter()));
        parts.put(
                text.columnTag() == null ? "columns" : "column_tag",
                new PolicyText(null, List.of(), null, null, text.mask(), text.columns(), text.columnTag(), null));
        return parts.entrySet().stream()
                .filter(part -> getsTheSame.test(part.getValue()))
                .findFirst()
                .<Failure>map(part -> new FieldFailure(part.getKey(), String.valueOf(refusal.getMessage())))
                .orElse(refusal);
    }

    private static PolicyText filtering(
            @Nullable List<String> to, List<String> except, @Nullable String tableTag, @Nullable String filter) {
        return new PolicyText(to, except, tableTag, filter, null, List.of(), null, null);
    }
}
