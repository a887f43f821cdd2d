package io.keydesk.cli.importing.metastore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ViewReferencesTest {
    private static List<List<String>> tables(String dialect, String sql) {
        return ViewReferences.tables(new SourceView(dialect, sql, "source", "taxi", List.of(), null, Map.of()), "nyc");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            spark | WITH c AS (SELECT id FROM z_inner) SELECT id FROM c     | taxi.z_inner
            spark | SELECT id FROM other.Trips WHERE id > 1                 | other.trips
            hive  | select `trips`.`id` from `taxi`.`trips`                 | taxi.trips
            trino | SELECT id, stop FROM "trips"                            | taxi.trips
            spark | SELECT id FROM delta.`/lake/t`                          | delta./lake/t
            spark | SELECT id FROM trips WHERE id IN (SELECT 1 FROM unions) | taxi.trips taxi.unions
            """)
    void theTablesThatAViewReadsAreFound(String dialect, String sql, String expected) {
        assertThat(tables(dialect, sql)).map(parts -> String.join(".", parts)).containsExactly(expected.split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            trino | SELECT id FROM awsdatacatalog.taxi.trips | names awsdatacatalog.
            spark | SELECT taxi.mask(id) FROM trips          | function taxi.mask
            spark | SELECT FROM ) (                          | cannot parse
            """)
    void aViewWhoseNamesMayMeanSomethingElseIsSkipped(String dialect, String sql, String reason) {
        assertThatThrownBy(() -> tables(dialect, sql)).hasMessageContaining(reason);
    }
}
