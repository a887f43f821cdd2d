package io.keydesk.engines;

import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.rig.Api;
import io.keydesk.rig.Installation;
import io.keydesk.rig.Reply;
import io.openlineage.spark.agent.OpenLineageSparkListener;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkContext;
import org.junit.jupiter.api.Test;

/** OpenLineage's own Spark listener. */
class SparkLineageIT {
    private final Installation.Workshop shop = Installation.Workshop.open();

    @Test
    void anInsertGivesTableAndColumnEdges() throws TimeoutException {
        Spark spark = Spark.forIceberg(shop.user(), shop.catalog());
        String raw = shop.schema() + ".raw";
        String clean = shop.schema() + ".clean";
        spark.sql("create table " + raw + " as select 100 as cents");
        spark.sql("create table " + clean + " (fare double)");
        SparkContext context = spark.session().sparkContext();
        Map.of(
                        "type",
                        "http",
                        "url",
                        shop.user().url(),
                        "auth.type",
                        "api_key",
                        "auth.apiKey",
                        shop.user().token())
                .forEach((key, value) -> context.conf().set("spark.openlineage.transport." + key, value));
        OpenLineageSparkListener listener = new OpenLineageSparkListener(context.conf());

        context.addSparkListener(listener);
        try {
            spark.sql("insert into " + clean + " select cents / 100 from " + raw);
            context.listenerBus().waitUntilEmpty(120_000);
        } finally {
            context.removeSparkListener(listener);
        }

        Reply edges = shop.user().get(Api.OWN + "/lineage/" + clean);
        assertThat(edges.each("edges", "from")).containsExactly(raw);
        assertThat(edges.json().at("/edges/0/columns")).hasToString("[{\"from\":\"cents\",\"to\":\"fare\"}]");
    }
}
