package io.keydesk.engines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.rig.Api;
import io.keydesk.rig.Group;
import io.keydesk.rig.Installation;
import io.keydesk.rig.Policies;
import io.keydesk.rig.Scratch;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Seeded filters and masks go through the server and the real worker. The expected rows come from plain Java here, which shares no code
 * with either. -Dfilter.seed chooses others.
 */
@Tag("soak")
class FilterDifferentialIT {
    private static final int READERS = 150;
    private static final int ROWS = 300;

    private record Kind(String column, String type, List<Object> values, List<String> masks) {}

    /** @param test gives null where SQL's answer is unknown */
    private record Filter(String sql, Function<Object[], Boolean> test) {}

    private static final List<Kind> KINDS = List.of(
            new Kind(
                    "text",
                    "string",
                    List.of(
                            "",
                            " ",
                            "a",
                            "A",
                            "it's",
                            "back\\slash\\",
                            "${env:HOME}",
                            "%_",
                            "line\nbreak",
                            "é",
                            "e\u0301",
                            "\uFFFD",
                            "😀😀😀😀😀",
                            "') OR (1=1",
                            "null"),
                    List.of("REDACT", "HASH", "LAST_4")),
            new Kind("flag", "boolean", List.of(true, false), List.of()),
            new Kind("tiny", "tinyint", List.of((byte) -128, (byte) 0, (byte) 127), List.of()),
            new Kind("small", "smallint", List.of((short) -32768, (short) 1, (short) 32767), List.of()),
            new Kind("year", "int", List.of(Integer.MIN_VALUE, 0, 7, Integer.MAX_VALUE), List.of("HASH")),
            new Kind(
                    "big",
                    "bigint",
                    List.of(Long.MIN_VALUE, 9007199254740992L, 9007199254740993L, Long.MAX_VALUE),
                    List.of("HASH")),
            new Kind("single", "float", List.of(-1.5f, 0.1f, 0f, Float.MAX_VALUE, Float.NaN), List.of()),
            new Kind(
                    "real",
                    "double",
                    List.of(-1e300, 0.1, 0.0, Double.MIN_VALUE, Double.POSITIVE_INFINITY, Double.NaN),
                    List.of()),
            new Kind(
                    "money",
                    "decimal(38,2)",
                    List.of(new BigDecimal("-0.01"), new BigDecimal("1.10"), new BigDecimal("9".repeat(36) + ".99")),
                    List.of()),
            new Kind(
                    "the day",
                    "date",
                    List.of(LocalDate.of(1969, 12, 31), LocalDate.of(2024, 2, 29), LocalDate.of(9999, 12, 31)),
                    List.of("YEAR")),
            new Kind(
                    "at",
                    "timestamp",
                    List.of(
                            Instant.parse("1969-12-31T23:59:59.999999Z"),
                            Instant.EPOCH,
                            Instant.parse("2024-12-31T23:30:00Z")),
                    List.of("YEAR")),
            new Kind(
                    "local",
                    "timestamp_ntz",
                    List.of(LocalDateTime.of(1950, 6, 1, 0, 0), LocalDateTime.of(2024, 3, 31, 2, 30, 0, 1000)),
                    List.of("YEAR")),
            new Kind("bytes", "binary", List.of(new byte[0], new byte[] {0, -1}), List.of("HASH")),
            new Kind("nested", "struct<a:array<int>>", List.of(RowFactory.create(List.of(1, 2))), List.of()));

    private final Random random = new Random(Long.getLong("filter.seed", 22));
    private final Api admin = Installation.site().admin();

    private <T> T pick(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }

    private static String literal(Object value) {
        if (value instanceof Instant time) {
            return "TIMESTAMP '" + DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time.atOffset(ZoneOffset.ofHours(2)))
                    + "'";
        }
        return value instanceof Number || value instanceof Boolean
                ? value.toString()
                : "'" + value.toString().replace("'", "''") + "'";
    }

    @SuppressWarnings("unchecked")
    private static int compare(Object one, Object other) {
        return one instanceof String text
                ? Arrays.compareUnsigned(text.getBytes(UTF_8), other.toString().getBytes(UTF_8))
                : ((Comparable<Object>) one).compareTo(other);
    }

    private Filter filter(int depth, Group member) {
        int choice = random.nextInt(depth == 0 ? 6 : 14);
        if (choice >= 8) {
            Filter left = filter(depth - 1, member);
            Filter right = filter(depth - 1, member);
            Boolean decisive = choice % 3 != 0;
            return new Filter("(" + left.sql + (decisive ? " or " : " and ") + right.sql + ")", row -> {
                List<Boolean> both = Arrays.asList(left.test.apply(row), right.test.apply(row));
                return both.contains(decisive) ? decisive : both.contains(null) ? null : Boolean.valueOf(!decisive);
            });
        }
        if (choice >= 6) {
            Filter inner = filter(depth - 1, member);
            return new Filter(
                    "not (" + inner.sql + ")",
                    row -> Optional.ofNullable(inner.test.apply(row))
                            .map(value -> !value)
                            .orElse(null));
        }
        int index = random.nextInt(3) == 0 ? 0 : random.nextInt(KINDS.size());
        Kind kind = KINDS.get(index);
        String column = "`" + kind.column + "`";
        List<Object> constants = kind.values.stream()
                .filter(value -> !value.toString().matches("NaN|Infinity"))
                .toList();
        if (choice == 0 && random.nextBoolean()) {
            return new Filter("is_account_group_member('" + member.name() + "')", row -> true);
        }
        if (choice == 0 || index >= KINDS.size() - 2) {
            return new Filter(column + " is null", row -> row[index] == null);
        }
        Object one = pick(constants);
        Object other = pick(constants);
        if (choice == 1) {
            return new Filter(
                    column + " not in (" + literal(one) + ", " + literal(other) + ")",
                    row -> row[index] == null
                            ? null
                            : Boolean.valueOf(compare(row[index], one) != 0 && compare(row[index], other) != 0));
        }
        String operator = pick(List.of("=", "<>", "<", "<=", ">", ">="));
        return new Filter(
                column + operator + " " + literal(one),
                row -> row[index] == null
                        ? null
                        : Boolean.valueOf(operator.indexOf("<=>".charAt(Integer.signum(compare(row[index], one)) + 1))
                                >= 0));
    }

    private static Object masked(String mask, Object value) {
        if (value == null || mask.equals("NULL")) {
            return null;
        }
        if (value instanceof String text) {
            int length = text.codePointCount(0, text.length());
            return mask.equals("LAST_4") && length > 4
                    ? "****" + text.substring(text.offsetByCodePoints(0, length - 4))
                    : "****";
        }
        if (value instanceof Instant time) {
            return time.atOffset(ZoneOffset.UTC)
                    .withDayOfYear(1)
                    .truncatedTo(ChronoUnit.DAYS)
                    .toInstant();
        }
        return value instanceof LocalDate day
                ? day.withDayOfYear(1)
                : ((LocalDateTime) value).withDayOfYear(1).truncatedTo(ChronoUnit.DAYS);
    }

    private static String text(Object value) {
        if (value instanceof Row row) {
            return row.getList(0).toString();
        }
        return value instanceof byte[] bytes ? Arrays.toString(bytes) : value == null ? "(null)" : value.toString();
    }

    private static String expectedText(Object value) {
        return value instanceof Row row ? row.get(0).toString() : text(value);
    }

    @Test
    void everyReaderGetsWhatAnIndependentEvaluationGives() {
        String table = admin.newSchema() + ".all_types";
        org.apache.spark.sql.SparkSession spark =
                Spark.forDelta(admin, "unused").session();
        org.apache.spark.sql.SparkSession.setActiveSession(spark);
        spark.conf().set("spark.sql.datetime.java8API.enabled", "true");
        List<Object[]> rows = IntStream.range(0, ROWS)
                .mapToObj(id -> Stream.concat(
                                KINDS.stream().map(kind -> random.nextInt(6) == 0 ? null : pick(kind.values)),
                                Stream.of(id))
                        .toArray())
                .toList();
        String folder = "file://" + Scratch.folder("all types") + "/t";
        spark.createDataFrame(
                        rows.stream().map(RowFactory::create).toList(),
                        StructType.fromDDL(KINDS.stream()
                                .map(kind -> "`" + kind.column + "` " + kind.type)
                                .collect(joining(", ", "", ", id int"))))
                .write()
                .format("delta")
                .option("delta.columnMapping.mode", "id")
                .partitionBy("flag", "the day")
                .save(folder);
        admin.createTable(table, "data_source_format", "DELTA", "storage_location", folder, "columns", List.of())
                .ok();

        Group everyone = Group.create(admin);
        List<Runnable> checks = new ArrayList<>();
        for (int number = 0; number < READERS; number++) {
            Api reader = Installation.site().newUser();
            everyone.add(reader.id());
            admin.letRead(table, reader);
            Filter filter = filter(3, everyone);
            int column = number % 2 == 0 ? pick(List.of(0, 0, 4, 5, 9, 10, 11, 12)) : random.nextInt(KINDS.size());
            String mask = number % 2 == 0 ? pick(KINDS.get(column).masks) : "NULL";
            if (number > 0 && number % 90 == 0) {
                checks.forEach(Runnable::run);
                checks.clear();
            }
            new Policies(admin)
                    .set(
                            table,
                            "p" + number % 90,
                            "to",
                            List.of(reader.name()),
                            "row_filter",
                            filter.sql,
                            "mask",
                            mask,
                            "columns",
                            List.of(KINDS.get(column).column))
                    .ok();
            reader.vend(reader.get("/tables/" + table).ok().required("table_id").asString(), "READ");
            checks.add(() -> check(
                    spark.read()
                            .format("delta")
                            .load(SharedWorker.awaitCopy(reader, table)
                                    .required("url")
                                    .asString())
                            .sort("id")
                            .collectAsList(),
                    rows.stream()
                            .filter(row -> Boolean.TRUE.equals(filter.test.apply(row)))
                            .toList(),
                    column,
                    mask,
                    filter.sql));
        }
        checks.forEach(Runnable::run);
    }

    /** The key of HASH is secret, so its values are checked by what they must do: tell equal values from different ones, and be neither. */
    private static void check(List<Row> read, List<Object[]> expected, int maskedColumn, String mask, String filter) {
        assertThat(read.stream().map(row -> row.get(KINDS.size())))
                .as(filter)
                .isEqualTo(expected.stream().map(row -> row[KINDS.size()]).toList());
        com.google.common.collect.BiMap<String, String> hashes = com.google.common.collect.HashBiMap.create();
        for (int row = 0; row < read.size(); row++) {
            for (int column = 0; column < KINDS.size(); column++) {
                Object value = expected.get(row)[column];
                String got = text(read.get(row).get(column));
                if (column == maskedColumn && mask.equals("HASH") && value != null) {
                    assertThat(got)
                            .isNotIn(text(value), text(null))
                            .isEqualTo(hashes.computeIfAbsent(text(value), first -> got));
                } else {
                    assertThat(got)
                            .as("%s under %s", KINDS.get(column).column, mask)
                            .isEqualTo(expectedText(column == maskedColumn ? masked(mask, value) : value));
                }
            }
        }
    }
}
