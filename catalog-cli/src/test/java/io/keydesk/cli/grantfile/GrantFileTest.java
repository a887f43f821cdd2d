package io.keydesk.cli.grantfile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.keydesk.cli.shell.Securable;
import java.io.ByteArrayInputStream;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GrantFileTest {
    private static final String FILE = """
            catalog: 007
            grants:
              - securable: 007.taxi
                principal: analysts
                privileges: USE SCHEMA,SELECT
                expires_at: 2099-01-31
            """;

    private static GrantFile read(byte[] content) {
        return new GrantFile("-", new ByteArrayInputStream(content));
    }

    private static GrantFile read(String content) {
        return read(content.getBytes(UTF_8));
    }

    @Test
    void eachPrivilegeIsAnEntryWithItsLines() {
        GrantFile file = read(FILE);
        Securable schema = new Securable("schema", "007.taxi");
        Instant expiry = Instant.parse("2099-01-31T00:00:00Z");

        assertThat(file.catalog()).isEqualTo("007");
        assertThat(file.entries())
                .containsExactly(
                        new GrantFile.Entry(schema, "analysts", "USE SCHEMA", expiry, null, 3, 4, 5),
                        new GrantFile.Entry(schema, "analysts", "SELECT", expiry, null, 3, 4, 5));
    }

    @ParameterizedTest
    @ValueSource(strings = {"2099-01-31 12:00:00+0200", "2099-01-31 10:00 UTC", "2099-01-31T12:00:00,0 +02"})
    void anExpiryIsReadAsOtherProgramsWriteIt(String time) {
        assertThat(read(FILE.replace("2099-01-31", time)).entries().get(0).expiresAt())
                .isEqualTo("2099-01-31T10:00:00Z");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2099-01-31          | 2099-01-31 10:00 | line 6: '2099-01-31 10:00' is not a date
            2099-01-31          | 2099-02-30       | line 6: '2099-02-30' is not a date
            expires_at          | principal        | line 6: The key principal is given twice
            principal: analysts | reason: none     | line 3: The key principal is missing.
            analysts            | [a, b]           | line 4: One value is expected here.
            """)
    void anErrorNamesItsLine(String good, String bad, String message) {
        assertThatThrownBy(() -> read(FILE.replace(good, bad))).hasMessageStartingWith("-, " + message);
    }

    @Test
    void anEmptyFileAndAnotherEncodingAreRefused() {
        assertThatThrownBy(() -> read("")).hasMessageContaining("The file is empty");
        assertThatThrownBy(() -> read(new byte[] {'a', (byte) 0xE9, 'b'})).hasMessageContaining("is not in UTF-8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"NULL", "null", "'NULL'"})
    void theMaskNullIsAMask(String mask) {
        String policies = "policies: [{securable: 007, name: p, mask: " + mask + ", columns: 'a, b', table_tag: null}]";

        assertThat(read(FILE + policies)
                        .policies()
                        .orElseThrow()
                        .get(0)
                        .fields()
                        .toString())
                .isEqualToIgnoringCase("{\"columns\":[\"a\",\"b\"],\"mask\":\"NULL\"}");
    }

    @Test
    void anEmptyFilterIsRefusedAndNotDropped() {
        assertThatThrownBy(() -> read(FILE + "policies:\n- securable: 007\n  name: p\n  row_filter:\n"))
                .hasMessage("-, line 10: One value is expected here.");
    }

    @Test
    void aNoBreakSpaceIsNamedAtItsLineAndIsNoPartOfATag() {
        assertThatThrownBy(() -> read(FILE.replace("catalog: ", "catalog:\u00A0")))
                .hasMessageContainingAll("line 1:", "no-break space");
        GrantFile file = read(FILE + "policies: [{securable: 007, name: p, table_tag: gold\u00A0}]");
        assertThat(file.policies().orElseThrow().get(0).fields().toString()).isEqualTo("{\"table_tag\":\"gold\"}");
    }
}
