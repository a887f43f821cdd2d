package io.keydesk.policy.filter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Name;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Checks a row filter against a table's types, and writes it as Spark SQL for the worker. Nothing that a user typed survives: a column
 * becomes {@code c} and its position, a text becomes hexadecimal digits, and any other value is written from its parsed form.
 */
public final class SparkFilter {
    /** @param type as {@code PlainTypes} spells it */
    public record TypedColumn(int position, String type) {}

    /**
     * The filter does not suit the table. The message can hold the filter's values, and the column's name is safe to show to
     * any reader.
     */
    public static final class Mismatch extends Failure {
        private final String column;

        Mismatch(String column, String why) {
            super(
                    ErrorCode.INVALID_ARGUMENT,
                    "row_filter does not suit the column " + Failure.quote(column) + ": " + why + ".");
            this.column = column;
        }

        public String column() {
            return column;
        }
    }

    private static final Map<String, Integer> INTEGER_BITS =
            Map.of("tinyint", 8, "smallint", 16, "int", 32, "bigint", 64);
    private static final Pattern DECIMAL = Pattern.compile("decimal\\((\\d+),(\\d+)\\)");
    private static final Pattern ORDERED =
            Pattern.compile("(tiny|small|big)?int|decimal.*|float|double|string|boolean|date|timestamp(_ntz)?");
    private static final Pattern TIME = Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d)(?:[ T](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,6})?)?)(Z|[+-]\\d\\d:\\d\\d)?)?");

    private final Map<String, TypedColumn> columns;

    /** @param columns by their folded names */
    public SparkFilter(Map<String, TypedColumn> columns) {
        this.columns = columns;
    }

    /** @param condition has no tests of groups, unless it is only checked and the result is not used */
    public String write(Condition condition) {
        if (condition instanceof Condition.And || condition instanceof Condition.Or) {
            return condition.children().stream()
                    .map(this::write)
                    .collect(joining(condition instanceof Condition.And ? " AND " : " OR ", "(", ")"));
        }
        if (condition instanceof Condition.Not not) {
            return "(NOT " + write(not.part()) + ")";
        }
        if (condition instanceof Condition.Comparison comparison) {
            Operand.ColumnName column = (Operand.ColumnName)
                    (comparison.left() instanceof Operand.ColumnName ? comparison.left() : comparison.right());
            return "(" + value(comparison.left(), column) + " " + comparison.operator() + " "
                    + value(comparison.right(), column) + ")";
        }
        if (condition instanceof Condition.In in) {
            return "(" + value(in.column(), in.column()) + " IN "
                    + in.values().stream()
                            .map(value -> value(value, in.column()))
                            .collect(joining(", ", "(", "))"));
        }
        if (condition instanceof Condition.IsNull test) {
            return "(c" + find(test.column()).position() + " IS NULL)";
        }
        return String.valueOf(((Condition.Constant) condition).value());
    }

    /** Checks every part of a filter that is not resolved for a reader yet. */
    public void check(Condition condition) {
        if (!condition.children().isEmpty()) {
            condition.children().forEach(this::check);
        } else if (condition.columns().findAny().isPresent()) {
            var unused = write(condition);
        }
    }

    private TypedColumn find(Operand.ColumnName column) {
        TypedColumn found = columns.get(Name.fold(column.name()));
        if (found == null) {
            throw new Mismatch(column.name(), "the table has no such column");
        }
        return found;
    }

    /** Writes a value that is compared with a column. It must have that column's type exactly, so that Spark casts nothing. */
    private String value(Operand operand, Operand.ColumnName comparedWith) {
        String type = find(comparedWith).type();
        if (!ORDERED.matcher(type).matches()) {
            throw new Mismatch(
                    comparedWith.name(), "its type is " + Failure.printable(type) + ", which only IS NULL can test");
        }
        Optional<String> written;
        if (operand instanceof Operand.ColumnName column) {
            written = Optional.of(find(column))
                    .filter(other -> other.type().equals(type))
                    .map(other -> "c" + other.position());
        } else {
            written = literal(
                    operand instanceof Operand.Literal literal ? literal : new Operand.Literal(Operand.Form.STRING, ""),
                    type);
        }
        return written.orElseThrow(() -> new Mismatch(
                comparedWith.name(),
                FilterText.of(operand).length() > 100
                        ? "a long value is not of its type, " + type
                        : Failure.printable(FilterText.of(operand)) + " is not of its type, " + type));
    }

    private static Optional<String> literal(Operand.Literal literal, String type) {
        return switch (literal.form()) {
            case NUMBER ->
                number(new BigDecimal(literal.text()), type).map(digits -> "CAST('" + digits + "' AS " + type + ")");
            case BOOLEAN ->
                Optional.of(String.valueOf(Boolean.parseBoolean(literal.text())))
                        .filter(any -> type.equals("boolean"));
            case DATE, TIMESTAMP -> time(literal.text(), type);
            case STRING ->
                type.equals("string")
                        ? Optional.of("CAST(X'"
                                + HexFormat.of().formatHex(literal.text().getBytes(UTF_8)) + "' AS string)")
                        : time(literal.text(), type);
        };
    }

    private static Optional<String> number(BigDecimal given, String type) {
        BigDecimal number = given.stripTrailingZeros();
        Matcher decimal = DECIMAL.matcher(type);
        boolean fits;
        if (decimal.matches()) {
            int scale = Integer.parseInt(decimal.group(2));
            fits = number.scale() <= scale
                    && number.abs().compareTo(BigDecimal.TEN.pow(Integer.parseInt(decimal.group(1)) - scale)) < 0;
        } else if (INTEGER_BITS.containsKey(type)) {
            fits = number.scale() <= 0 && number.toBigInteger().bitLength() < INTEGER_BITS.get(type);
        } else {
            fits = (type.equals("double") && Double.isFinite(number.doubleValue()))
                    || (type.equals("float") && Float.isFinite(number.floatValue()));
        }
        return fits ? Optional.of(number.toPlainString()) : Optional.empty();
    }

    /** A time without an offset is in UTC. */
    private static Optional<String> time(String text, String type) {
        Matcher parts = TIME.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        try {
            LocalDateTime time =
                    LocalDateTime.parse(parts.group(1) + "T" + requireNonNullElse(parts.group(2), "00:00"));
            ZoneOffset offset = ZoneOffset.of(requireNonNullElse(parts.group(3), "Z"));
            String local = DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
            return Optional.ofNullable(
                    switch (type) {
                        case "date" -> parts.group(2) == null ? "DATE '" + time.toLocalDate() + "'" : null;
                        case "timestamp" -> "TIMESTAMP '" + local + offset + "'";
                        case "timestamp_ntz" -> parts.group(3) == null ? "TIMESTAMP_NTZ '" + local + "'" : null;
                        default -> null;
                    });
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }
}
