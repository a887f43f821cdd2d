package io.keydesk.cli.access;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrivilegeOptionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            use catalog select             | USE CATALOG;SELECT
            read_volume,Write_Volume       | READ VOLUME;WRITE VOLUME
            create external table manage   | CREATE EXTERNAL TABLE;MANAGE
            external_use_schema select     | EXTERNAL USE SCHEMA;SELECT
            build filtered copies          | BUILD FILTERED COPIES
            apply_tag select               | APPLY TAG;SELECT
            select SELECT all privileges   | SELECT;ALL PRIVILEGES
            """)
    void wordsAreGroupedIntoPrivileges(String typed, String expected) {
        PrivilegeOptions options = new PrivilegeOptions();
        options.words = List.of(typed.split(" "));

        assertThat(options.names()).containsExactly(expected.split(";"));
    }
}
