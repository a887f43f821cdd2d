package io.keydesk.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.keydesk.rig.Api;
import io.keydesk.rig.Installation;
import io.keydesk.rig.Minio;
import io.keydesk.rig.Reply;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineageClient;
import io.openlineage.client.transports.ApiKeyTokenProvider;
import io.openlineage.client.transports.HttpConfig;
import io.openlineage.client.transports.HttpTransport;
import java.net.URI;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The published client, over its HTTP transport. */
class OpenLineageIT {
    private static final String JOBS = "nightly";

    private final OpenLineage ol = new OpenLineage(URI.create("urn:keydesk:test"));
    private final Api admin = Installation.site().admin();

    private static OpenLineageClient client(Api sender) {
        ApiKeyTokenProvider token = new ApiKeyTokenProvider();
        token.setApiKey(sender.token());
        HttpConfig http = new HttpConfig();
        http.setUrl(URI.create(sender.url()));
        http.setAuth(token);
        return new OpenLineageClient(new HttpTransport(http));
    }

    private OpenLineage.RunEventBuilder event(String job, UUID run, OpenLineage.RunEvent.EventType type) {
        return ol.newRunEventBuilder()
                .eventTime(ZonedDateTime.now(ZoneOffset.UTC))
                .eventType(type)
                .run(ol.newRunBuilder().runId(run).build())
                .job(ol.newJobBuilder().namespace(JOBS).name(job).build());
    }

    private List<OpenLineage.InputDataset> input(String namespace, String name) {
        return List.of(
                ol.newInputDatasetBuilder().namespace(namespace).name(name).build());
    }

    private List<OpenLineage.OutputDataset> output(
            String table, String column, OpenLineage.InputDataset source, String sourceColumn) {
        OpenLineage.InputField field = ol.newInputFieldBuilder()
                .namespace(source.getNamespace())
                .name(source.getName())
                .field(sourceColumn)
                .build();
        OpenLineage.ColumnLineageDatasetFacet columns = ol.newColumnLineageDatasetFacetBuilder()
                .fields(ol.newColumnLineageDatasetFacetFieldsBuilder()
                        .put(
                                column,
                                ol.newColumnLineageDatasetFacetFieldsAdditionalBuilder()
                                        .inputFields(List.of(field))
                                        .build())
                        .build())
                .build();
        return List.of(ol.newOutputDatasetBuilder()
                .namespace("keydesk")
                .name(table)
                .facets(ol.newDatasetFacetsBuilder().columnLineage(columns).build())
                .build());
    }

    @Test
    void aTwoStepJobGivesItsTableAndColumnEdges() throws Exception {
        String schema = admin.newSchema();
        String zone = admin.newZone(Minio.BUCKET);
        admin.createTable(
                        schema + ".raw",
                        "storage_location",
                        "s3://lake/" + zone + "/raw",
                        "columns",
                        List.of(Api.column("cents", "int")))
                .ok();
        admin.createTable(schema + ".clean", "columns", List.of(Api.column("fare", "double")))
                .ok();
        admin.createTable(schema + ".daily", "columns", List.of(Api.column("total", "double")))
                .ok();
        List<OpenLineage.InputDataset> raw = input("s3://lake", zone + "/raw");
        List<OpenLineage.InputDataset> clean = input("keydesk", schema + ".clean");
        UUID first = UUID.randomUUID();
        OpenLineage.RunEvent sum = event("sum", UUID.randomUUID(), OpenLineage.RunEvent.EventType.COMPLETE)
                .inputs(clean)
                .outputs(output(schema + ".daily", "total", clean.get(0), "fare"))
                .build();

        try (OpenLineageClient etl = client(admin);
                OpenLineageClient stranger = client(Installation.site().newUser())) {
            assertThatThrownBy(() -> stranger.emit(sum)).hasMessageContaining("403");
            etl.emit(event("wash", first, OpenLineage.RunEvent.EventType.START)
                    .inputs(raw)
                    .build());
            etl.emit(event("wash", first, OpenLineage.RunEvent.EventType.COMPLETE)
                    .outputs(output(schema + ".clean", "fare", raw.get(0), "cents"))
                    .build());
            etl.emit(sum);
        }

        Reply up = admin.get(Api.OWN + "/lineage/" + schema + ".daily?direction=upstream");
        assertThat(up.each("edges", "from")).containsExactly(schema + ".clean", schema + ".raw");
        assertThat(up.each("edges", "job")).containsExactly("nightly/sum", "nightly/wash");
        assertThat(up.json().findValues("columns"))
                .map(JsonNode::toString)
                .containsExactly("[{\"from\":\"fare\",\"to\":\"total\"}]", "[{\"from\":\"cents\",\"to\":\"fare\"}]");
        assertThat(admin.get(Api.OWN + "/lineage/" + schema + ".raw?direction=downstream")
                        .each("edges", "to"))
                .containsExactly(schema + ".clean", schema + ".daily");
        assertThat(admin.get(Api.OWN + "/lineage/" + schema + ".raw?direction=upstream")
                        .each("edges", "to"))
                .isEmpty();
    }
}
