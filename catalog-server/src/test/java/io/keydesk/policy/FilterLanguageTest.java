package io.keydesk.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.keydesk.core.Failure;
import io.keydesk.core.Name;
import io.keydesk.db.StoredJson;
import io.keydesk.policy.filter.Condition;
import io.keydesk.policy.filter.FilterParser;
import io.keydesk.policy.filter.FilterText;
import io.keydesk.policy.filter.Reader;
import io.keydesk.policy.filter.SparkFilter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilterLanguageTest {
    private static final UUID HR = new UUID(7, 7);
    private static final FilterParser PARSER = new FilterParser(name -> HR);
    private static final FilterText TEXT = new FilterText(id -> Name.ofPrincipal("hr"));
    private static final SparkFilter SPARK = new SparkFilter(Map.of(
            "s", new SparkFilter.TypedColumn(0, "string"),
            "i", new SparkFilter.TypedColumn(1, "tinyint"),
            "m", new SparkFilter.TypedColumn(2, "decimal(4,2)"),
            "d", new SparkFilter.TypedColumn(3, "date"),
            "n", new SparkFilter.TypedColumn(4, "timestamp_ntz"),
            "a", new SparkFilter.TypedColumn(5, "array<int>")));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            s in ('a','b') and i=2 or i!=3|(s IN ('a', 'b') AND i = 2) OR i <> 3
            not s in ('a') and i is not null|s NOT IN ('a') AND i IS NOT NULL
            not (i<1 or not not flag)|NOT (i < 1 OR NOT (NOT flag = TRUE))
            s = 'it''s \\' or year >= -1.5e3|s = 'it''s \\' OR year >= -1.5e3
            `a b`=CURRENT_USER and `select` is null|`a b` = current_user() AND `select` IS NULL
            IS_ACCOUNT_GROUP_MEMBER('HR') or d < date '2020-01-01'|is_account_group_member('hr') OR d < DATE '2020-01-01'
            current_user() in ('a', s)|current_user() = 'a' OR current_user() = s
            1 = 0|FALSE
            """)
    void aFilterIsWrittenOutAsOneThatMeansTheSame(String typed, String written) {
        Condition parsed = PARSER.parse(typed);
        assertThat(TEXT.of(parsed)).isEqualTo(written);
        assertThat(PARSER.parse(written)).isEqualTo(parsed);
        assertThat(StoredJson.read(StoredJson.write(parsed), Condition.class)).isEqualTo(parsed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            upper(s) = 'A'|upper(s)
            s like 'a%'|LIKE
            i between 1 and 2|BETWEEN
            i + 1 = 2|i + 1
            i in (select 1)|select
            t.i = 1|t.i
            i = 1; drop table t|;
            i = 1 -- why|comment
            s = "EU"|single quotes
            s = null|IS NULL
            s = 'a|quotation mark
            s = N'a'|N'a'
            s = 'a' 'b'|'b'
            i = |ends in the middle
            s = 'a' collate nocase|nocase
            'a' = 'a'|neither is a column
            current_user() > 'a'|neither is a column
            is_account_group_member(s)|one group's name
            is_account_group_member('a') = false|is_account_group_member
            java_method('x')|java_method
            s = ${x}|row_filter
            'a'|where a condition must stand
            """)
    void whatIsOutsideTheSubsetIsRefusedByName(String typed, String named) {
        assertThatThrownBy(() -> PARSER.parse(typed))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(named);
    }

    @Test
    void aFilterPastALimitIsRefusedAndOneAtItIsRead() {
        assertThat(PARSER.parse("(".repeat(19) + "i in (" + "1,".repeat(2000) + "2)" + ")".repeat(19)))
                .isInstanceOf(Condition.In.class);
        for (String typed : List.of(
                "(".repeat(21) + "i=1" + ")".repeat(21),
                "not ".repeat(300) + "b",
                "i in (" + "1,".repeat(2600) + "2)",
                "-".repeat(30_000))) {
            assertThatThrownBy(() -> PARSER.parse(typed))
                    .isInstanceOf(Failure.class)
                    .hasMessageMatching(".*(limit|20,000).*");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "i = 128",
                "i = 1.5",
                "i = '1'",
                "s = 1",
                "m = 100",
                "m = 0.001",
                "d = '2020-02-30'",
                "d = '2020-01-01 10:00'",
                "n = '2020-01-01 10:00Z'",
                "a = 1",
                "s = i",
                "i = current_user()",
                "s",
                "x is null"
            })
    void aValueMustHaveItsColumnsType(String typed) {
        assertThatThrownBy(() -> SPARK.check(PARSER.parse(typed))).isInstanceOf(SparkFilter.Mismatch.class);
    }

    @Test
    void nothingThatWasTypedReachesTheWorker() {
        assertThat(SPARK.write(PARSER.parse("S = '${x}'')' and I = -128.0 and a is null")))
                .isEqualTo(
                        "((c0 = CAST(X'247b787d2729' AS string)) AND (c1 = CAST('-128' AS tinyint)) AND (c5 IS NULL))");
    }

    @Test
    void aGroupThatATokenLeftOutCanTakeRowsAwayAndGivesNone() {
        Reader doubtful = new Reader(Name.ofPrincipal("Ann@example.com"), Set.of(), Set.of(HR));
        Function<String, String> resolved = typed -> TEXT.of(doubtful.resolve(PARSER.parse(typed)));
        assertThat(resolved.apply("is_account_group_member('hr') or i = 1")).isEqualTo("i = 1");
        assertThat(resolved.apply("not is_account_group_member('hr') or i = 1")).isEqualTo("i = 1");
        assertThat(resolved.apply("not (not is_account_group_member('hr') and i = 1)"))
                .isEqualTo("NOT i = 1");
        assertThat(resolved.apply("current_user() = 'ann@EXAMPLE.com' and s = current_user()"))
                .isEqualTo("s = 'Ann@example.com'");
    }
}
