package io.keydesk.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.domain.Column;
import io.keydesk.domain.ColumnType;
import io.keydesk.domain.DataFormat;
import io.keydesk.domain.Details;
import io.keydesk.domain.RoleArn;
import io.keydesk.domain.StoragePath;
import io.keydesk.domain.TableState;
import io.keydesk.domain.TableType;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** These texts are what earlier releases stored. They must keep opening. */
class StoredJsonTest {
    private static final StoragePath PATH = StoragePath.parse("s3://lake/a%20b");

    static Stream<Arguments> formats() {
        return Stream.of(
                Arguments.of(new Details.Metastore("a2V5"), "{'pageKey':'a2V5'}"),
                Arguments.of(new Details.Container(null, Map.of(), null), "{'properties':{}}"),
                Arguments.of(
                        new Details.Container("c", Map.of("k", "v"), PATH),
                        "{'comment':'c','properties':{'k':'v'},'storageRoot':'s3://lake/a%20b'}"),
                Arguments.of(
                        new Details.Table(TableType.MANAGED, DataFormat.DELTA, PATH),
                        "{'type':'MANAGED','format':'DELTA','location':'s3://lake/a%20b'}"),
                Arguments.of(
                        new Details.Credential("c", new RoleArn("arn:aws:iam::1:role/r"), "x"),
                        "{'comment':'c','role':'arn:aws:iam::1:role/r','externalId':'x'}"),
                Arguments.of(
                        new Details.ExternalLocation("c", PATH, new UUID(0, 1)),
                        "{'comment':'c','url':'s3://lake/a%20b','credentialId':'00000000-0000-0000-0000-000000000001'}"),
                Arguments.of(
                        new TableState(
                                List.of(new Column("n", "int", "{}", ColumnType.INT, 1, 2, "DAY", 3, "c", true, 4)),
                                Map.of("k", "v"),
                                "c"),
                        "{'columns':[{'name':'n','typeText':'int','typeJson':'{}','type':'INT','precision':1,'scale':2,'intervalType':'DAY','position':3,'comment':'c','nullable':true,'partitionIndex':4}],'properties':{'k':'v'},'comment':'c'}"));
    }

    @ParameterizedTest
    @MethodSource("formats")
    void theFormatHolds(Object value, String stored) {
        assertThat(StoredJson.read(stored.replace('\'', '"'), value.getClass())).isEqualTo(value);
        assertThat(StoredJson.read(StoredJson.write(value), value.getClass())).isEqualTo(value);
    }
}
