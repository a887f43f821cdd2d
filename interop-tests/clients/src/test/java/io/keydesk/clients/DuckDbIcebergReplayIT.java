package io.keydesk.clients;

import static io.keydesk.rig.Api.json;
import static io.keydesk.rig.Warehouse.set;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.rig.Api;
import io.keydesk.rig.Installation;
import io.keydesk.rig.Reply;
import io.keydesk.rig.Warehouse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The calls of duckdb-iceberg, with the fields that it insists on. */
class DuckDbIcebergReplayIT {
    private final Installation.Workshop shop = Installation.Workshop.open();
    private final Api user = shop.user();

    @Test
    void itAttachesListsReadsAndWrites() {
        JsonNode config =
                user.get("/iceberg/v1/config?warehouse=" + shop.catalog()).ok();
        assertThat(config.required("defaults").isObject()).isTrue();
        assertThat(config.required("endpoints"))
                .map(JsonNode::asString)
                .contains(
                        "HEAD /v1/{prefix}/namespaces/{namespace}/tables/{table}",
                        "POST /v1/{prefix}/transactions/commit");
        Warehouse lake = new Warehouse(user, shop.catalog(), "lake");
        assertThat(lake.prefix())
                .isEqualTo("/iceberg/v1/" + config.at("/overrides/prefix").asString());

        user.post(lake.prefix() + "/namespaces", json("namespace", List.of("lake"), "properties", Map.of()))
                .ok();
        assertThat(user.get(lake.prefix() + "/namespaces").ok().required("namespaces"))
                .map(levels -> levels.get(0).asString())
                .containsExactly("lake", "taxi");
        for (String table : List.of("a", "b")) {
            lake.send("HEAD", "/tables/" + table, null).expect(404);
            lake.create(
                            table,
                            "stage-create",
                            false,
                            "partition-spec",
                            json("spec-id", 0, "fields", List.of()),
                            "write-order",
                            json("order-id", 0, "fields", List.of()))
                    .ok();
        }
        Reply listed = user.get(lake.path("/tables"));
        assertThat(listed.each("identifiers", "name")).containsExactly("a", "b");
        assertThat(listed.json().hasNonNull("next-page-token")).isFalse();

        JsonNode loaded = lake.load("a").ok();
        for (JsonNode answer :
                List.of(loaded, lake.send("GET", "/tables/a/credentials", null).ok())) {
            JsonNode credential = answer.required("storage-credentials").required(0);
            assertThat(credential.required("prefix"))
                    .isEqualTo(loaded.required("metadata").required("location"));
            // With an http:// endpoint, only path style makes DuckDB turn TLS off.
            assertThat(credential.at("/config/s3.endpoint").asString())
                    .isEqualTo(Installation.tap().url());
            assertThat(credential.at("/config/s3.path-style-access").asString()).isEqualTo("true");
            assertThat(credential.at("/config/s3.region").asString()).isEqualTo("us-east-1");
            assertThat(credential.at("/config/s3.session-token-expires-at-ms").stringValue())
                    .containsOnlyDigits();
        }

        lake.transaction(lake.change("a", set("k", "v")), lake.change("b", set("k", "v")))
                .expect(204);
        lake.rename("a", lake, "c").expect(204);
        lake.send("DELETE", "/tables/c?purgeRequested=true", null).expect(204);
        assertThat(lake.load("c").expect(404).json().required("error").propertyNames())
                .containsExactlyInAnyOrder("message", "type", "code");
        lake.as(Installation.site().newUser()).send("HEAD", "/tables/b", null).expect(403);
    }
}
