package io.keydesk.table.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.core.Kind;
import io.keydesk.core.RoleArn;
import io.keydesk.core.Stamp;
import io.keydesk.core.StoragePath;
import io.keydesk.db.StoredJson;
import io.keydesk.function.FunctionDetails;
import io.keydesk.function.Routine;
import io.keydesk.health.Finding;
import io.keydesk.identity.Principal;
import io.keydesk.model.ModelDetails;
import io.keydesk.model.ModelVersion;
import io.keydesk.object.ContainerDetails;
import io.keydesk.object.MetastoreDetails;
import io.keydesk.object.ObjectReference;
import io.keydesk.storage.CredentialDetails;
import io.keydesk.storage.ExternalLocationDetails;
import io.keydesk.table.column.Column;
import io.keydesk.table.column.ColumnType;
import io.keydesk.volume.VolumeDetails;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** These texts are what earlier releases stored. They must keep opening. */
class StoredJsonTest {
    private static final UUID ID = new UUID(0, 1);
    private static final Stamp STAMP = new Stamp("a", Instant.EPOCH);
    private static final StoragePath PATH = StoragePath.parse("s3://lake/a%20b");

    static Stream<Arguments> formats() {
        return Stream.of(
                Arguments.of(new TableDetails(TableType.VIEW, null, null), "{'type':'VIEW'}"),
                Arguments.of(
                        new TableDetails(TableType.EXTERNAL, DataFormat.ICEBERG, PATH, List.of(PATH), ID, null),
                        "{'type':'EXTERNAL','format':'ICEBERG','location':'s3://lake/a%20b',"
                                + "'earlier':['s3://lake/a%20b'],'formatId':'00000000-0000-0000-0000-000000000001'}"),
                Arguments.of(
                        new VolumeDetails("c", true, PATH),
                        "{'comment':'c','managed':true,'location':'s3://lake/a%20b'}"),
                Arguments.of(new ModelDetails("c", PATH), "{'comment':'c','location':'s3://lake/a%20b'}"),
                Arguments.of(
                        new FunctionDetails(
                                "c",
                                new Routine(
                                        List.of(),
                                        ColumnType.INT,
                                        "int",
                                        List.of(new Routine.Parameter(
                                                new Column(
                                                        "n",
                                                        "int",
                                                        "{}",
                                                        ColumnType.INT,
                                                        0,
                                                        0,
                                                        null,
                                                        0,
                                                        null,
                                                        true,
                                                        null),
                                                Routine.Role.PARAM,
                                                true,
                                                "1")),
                                        Routine.Body.SQL,
                                        "1",
                                        List.of(),
                                        true,
                                        Routine.DataAccess.NO_SQL,
                                        true,
                                        "s",
                                        "p",
                                        "l")),
                        "{'comment':'c','routine':{'inputs':[],'returnType':'INT','returnTypeText':'int',"
                                + "'returnColumns':[{'column':{'name':'n','typeText':'int','typeJson':'{}','type':'INT',"
                                + "'precision':0,'scale':0,'position':0,'nullable':true},'role':'PARAM','modeIn':true,"
                                + "'defaultValue':'1'}],'body':'SQL','definition':'1','dependencies':[],'deterministic':true,"
                                + "'dataAccess':'NO_SQL','nullCall':true,'specificName':'s','properties':'p','language':'l'}}"),
                Arguments.of(
                        new ModelVersion(ID, 2, "s", "r", true, "c", STAMP, STAMP),
                        "{'id':'00000000-0000-0000-0000-000000000001','number':2,'source':'s','runId':'r',"
                                + "'ready':true,'comment':'c','created':{'by':'a','at':'1970-01-01T00:00:00Z'},"
                                + "'updated':{'by':'a','at':'1970-01-01T00:00:00Z'}}"),
                Arguments.of(Principal.Profile.EMPTY.with(Principal.Trait.EMAIL, "e"), "{'traits':{'EMAIL':'e'}}"),
                Arguments.of(
                        new StoredTableState(
                                List.of(),
                                Map.of(),
                                null,
                                new ViewDefinition("d", List.of(new ObjectReference(Kind.TABLE, "a.b.c", ID))),
                                new DeltaLog(
                                        1,
                                        List.of(new DeltaLog.Commit(1, 2, "f", 3, 4)),
                                        new DeltaLog.Uniform(PATH, 1, 2, 0L)),
                                new IcebergPointer("f", PATH),
                                new TableState.Revision(3, STAMP)),
                        "{'columns':[],'properties':{},'view':{'definition':'d','dependencies':[{'kind':'TABLE',"
                                + "'fullName':'a.b.c','id':'00000000-0000-0000-0000-000000000001'}]},"
                                + "'delta':{'latestVersion':1,'unpublished':[{'version':1,'timestamp':2,'fileName':'f',"
                                + "'fileSize':3,'fileModified':4}],'uniform':{'metadataFile':'s3://lake/a%20b',"
                                + "'deltaVersion':1,'convertedAt':2,'baseVersion':0}},'iceberg':{'file':'f',"
                                + "'location':'s3://lake/a%20b'},'revision':{'number':3,'stamp':{'by':'a',"
                                + "'at':'1970-01-01T00:00:00Z'}}}"),
                Arguments.of(
                        new Finding(Finding.Type.FORKED, ID, "a.b.c", "l", 2, "m"),
                        "{'type':'FORKED','tableId':'00000000-0000-0000-0000-000000000001','table':'a.b.c',"
                                + "'location':'l','bytes':2,'message':'m'}"),
                Arguments.of(new MetastoreDetails("a2V5"), "{'pageKey':'a2V5'}"),
                Arguments.of(new ContainerDetails(null, Map.of(), null), "{'properties':{}}"),
                Arguments.of(
                        new ContainerDetails("c", Map.of("k", "v"), PATH),
                        "{'comment':'c','properties':{'k':'v'},'storageRoot':'s3://lake/a%20b'}"),
                Arguments.of(
                        new TableDetails(TableType.MANAGED, DataFormat.DELTA, PATH),
                        "{'type':'MANAGED','format':'DELTA','location':'s3://lake/a%20b'}"),
                Arguments.of(
                        new CredentialDetails("c", new RoleArn("arn:aws:iam::1:role/r"), "x", true, null),
                        "{'comment':'c','role':'arn:aws:iam::1:role/r','externalId':'x','readOnly':true}"),
                Arguments.of(
                        new ExternalLocationDetails("c", PATH, new UUID(0, 1), true),
                        "{'comment':'c','url':'s3://lake/a%20b','credentialId':'00000000-0000-0000-0000-000000000001','readOnly':true}"),
                Arguments.of(
                        new StoredTableState(
                                List.of(new Column("n", "int", "{}", ColumnType.INT, 1, 2, "DAY", 3, "c", true, 4)),
                                Map.of("k", "v"),
                                "c",
                                null,
                                null,
                                null,
                                null),
                        "{'columns':[{'name':'n','typeText':'int','typeJson':'{}','type':'INT','precision':1,"
                                + "'scale':2,'intervalType':'DAY','position':3,'comment':'c','nullable':true,"
                                + "'partitionIndex':4}],'properties':{'k':'v'},'comment':'c'}"));
    }

    @ParameterizedTest
    @MethodSource("formats")
    void theFormatHolds(Object value, String stored) {
        assertThat(StoredJson.read(stored.replace('\'', '"'), value.getClass())).isEqualTo(value);
        assertThat(StoredJson.read(StoredJson.write(value), value.getClass())).isEqualTo(value);
    }

    @Test
    void whatWasStoredBeforeThereWasReadOnlyIsWritable() {
        assertThat(StoredJson.read(
                        "{'role':'arn:aws:iam::1:role/r','externalId':'x'}".replace('\'', '"'),
                        CredentialDetails.class))
                .isEqualTo(new CredentialDetails(null, new RoleArn("arn:aws:iam::1:role/r"), "x", false, null));
        assertThat(StoredJson.read(
                        ("{'url':'s3://lake/a%20b','credentialId':'" + ID + "'}").replace('\'', '"'),
                        ExternalLocationDetails.class))
                .isEqualTo(new ExternalLocationDetails(null, PATH, ID, false));
    }

    @ParameterizedTest
    @MethodSource("formatStates")
    void everyFormatOfATableIsReadBackAsItself(FormatState format) {
        TableState state = TableState.of(List.of(), Map.of("k", "v"), "c").withFormat(format);
        assertThat(StoredTableState.read(StoredTableState.write(state))).isEqualTo(state);
    }

    static Stream<FormatState> formatStates() {
        IcebergPointer pointer = new IcebergPointer("f", PATH);
        ViewDefinition view = new ViewDefinition("d", List.of());
        return Stream.of(
                FormatState.UNTRACKED,
                new FormatState.CatalogManagedDelta(DeltaLog.NEW),
                new FormatState.IcebergTable(pointer),
                new FormatState.IcebergView(pointer, view),
                new FormatState.SqlView(view));
    }
}
