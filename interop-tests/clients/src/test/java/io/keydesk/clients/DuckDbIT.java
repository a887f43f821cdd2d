package io.keydesk.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.rig.Api;
import io.keydesk.rig.Child;
import io.keydesk.rig.Installation;
import io.keydesk.rig.Minio;
import io.keydesk.rig.Run;
import io.keydesk.rig.Tools;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Real DuckDB on MinIO, holding nothing but vended keys. */
class DuckDbIT {
    private final Path duckdb = Tools.need("DuckDB", Child.program("duckdb"));
    private final Minio minio = Installation.minio();

    private String sql(int status, JsonNode vended, String statement) {
        JsonNode key = vended.required("aws_temp_credentials");
        String secret =
                "create temporary secret (type s3, key_id '%s', secret '%s', session_token '%s', endpoint '%s', url_style 'path', use_ssl false, region 'us-east-1')"
                        .formatted(
                                key.required("access_key_id").asString(),
                                key.required("secret_access_key").asString(),
                                key.required("session_token").asString(),
                                URI.create(minio.url()).getAuthority());
        // conda-forge's build of httpfs is not signed.
        return Run.expect(
                status,
                Map.of(),
                duckdb.toString(),
                "-unsigned",
                "-csv",
                "-noheader",
                "-init",
                "/dev/null",
                "-c",
                "set autoinstall_known_extensions = false; load httpfs; " + secret + "; " + statement);
    }

    @Test
    void aVendedKeyReadsItsTableAndIsRefusedNextDoor() {
        Api admin = Installation.site().admin();
        Api analyst = Installation.site().newUser();
        String folder = "s3://lake/" + admin.newZone(Minio.BUCKET);
        String schema = admin.newSchema();
        for (String table : List.of("t1", "t10")) {
            String id = admin.createTable(schema + "." + table, "storage_location", folder + "/" + table)
                    .ok()
                    .required("table_id")
                    .asString();
            sql(
                    0,
                    admin.vend(id, "READ_WRITE").ok(),
                    "copy (select range as id from range(1000)) to '%s/%s/part-0.parquet'".formatted(folder, table));
        }
        admin.letRead(schema + ".t1", analyst);
        JsonNode key = analyst.vend(
                        analyst.get("/tables/" + schema + ".t1")
                                .ok()
                                .required("table_id")
                                .asString(),
                        "READ")
                .ok();

        assertThat(sql(
                        0,
                        key,
                        "select count(*), sum(id) from '" + key.required("url").asString() + "/*.parquet'"))
                .contains("1000,499500");
        assertThat(sql(1, key, "from '" + folder + "/t10/part-0.parquet'")).contains("HTTP 403");
        assertThat(sql(1, key, "from '" + folder + "/t10/*.parquet'")).contains("HTTP 403");
        assertThat(sql(1, key, "copy (select 1) to '" + folder + "/t1/part-1.parquet'"))
                .containsAnyOf("HTTP 403", "HTTP code 403");
    }
}
