package io.keydesk.storage;

import static io.keydesk.rig.Api.encode;
import static io.keydesk.rig.Api.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.keydesk.ServerTest;
import io.keydesk.rig.Api;
import io.keydesk.rig.Minio;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;
import tools.jackson.databind.JsonNode;

/** Keys, judged by the real object store that they are used on. */
class VendingTest extends ServerTest {
    private final Minio minio = minio();
    private final String zone = admin.newZone(Minio.BUCKET);
    private final String url = "s3://lake/" + zone;
    private final String schema = admin.newSchema();
    private final Api analyst = site.newUser();

    private String table(String name, String folder) {
        minio.put(zone + "/" + folder + "/part-0", "rows");
        return id(admin.createTable(schema + "." + name, "storage_location", url + "/" + encode(folder)));
    }

    private String read(S3Client s3, String key) {
        return s3.getObjectAsBytes(request -> request.bucket(Minio.BUCKET).key(zone + "/" + key))
                .asUtf8String();
    }

    private void write(S3Client s3, String key) {
        s3.putObject(request -> request.bucket(Minio.BUCKET).key(zone + "/" + key), RequestBody.fromString("new"));
    }

    private List<S3Object> list(S3Client s3, String prefix) {
        return s3.listObjectsV2(request -> request.bucket(Minio.BUCKET).prefix(zone + "/" + prefix))
                .contents();
    }

    private static void assertStoreRefuses(ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        S3Exception.class, e -> assertThat(e.statusCode()).isEqualTo(403));
    }

    @ParameterizedTest
    @ValueSource(strings = {"t1", "año 表", "a\"b+c=100%"})
    void aKeyOpensOneTableAndNotItsNeighbour(String folder) {
        String id = table("t1", folder);
        table("t10", folder + "0");
        admin.letRead(schema + ".t1", analyst);
        S3Client reader = minio.client(analyst.vend(id, "READ").ok());
        S3Client writer = minio.client(admin.vend(id, "READ_WRITE").ok());

        assertThat(read(reader, folder + "/part-0")).isEqualTo("rows");
        assertThat(list(reader, folder + "/")).hasSize(1);
        assertStoreRefuses(() -> write(reader, folder + "/new"));
        assertStoreRefuses(() ->
                reader.deleteObject(request -> request.bucket(Minio.BUCKET).key(zone + "/" + folder + "/part-0")));
        write(writer, folder + "/new");
        for (S3Client s3 : List.of(reader, writer)) {
            assertStoreRefuses(() -> read(s3, folder + "0/part-0"));
            assertStoreRefuses(() -> write(s3, folder + "0/new"));
            assertStoreRefuses(() -> list(s3, folder));
            assertStoreRefuses(() -> list(s3, ""));
            assertStoreRefuses(() -> s3.copyObject(request -> request.sourceBucket(Minio.BUCKET)
                    .sourceKey(zone + "/" + folder + "0/part-0")
                    .destinationBucket(Minio.BUCKET)
                    .destinationKey(zone + "/" + folder + "/stolen")));
        }
    }

    @Test
    void aWriteKeyCanUploadInPartsAndDelete() {
        S3Client writer = minio.client(admin.vend(table("t", "t"), "READ_WRITE").ok());
        String key = zone + "/t/big";
        String upload = writer.createMultipartUpload(
                        request -> request.bucket(Minio.BUCKET).key(key))
                .uploadId();
        String tag = writer.uploadPart(
                        request -> request.bucket(Minio.BUCKET)
                                .key(key)
                                .uploadId(upload)
                                .partNumber(1),
                        RequestBody.fromString("part"))
                .eTag();
        writer.completeMultipartUpload(request -> request.bucket(Minio.BUCKET)
                .key(key)
                .uploadId(upload)
                .multipartUpload(parts -> parts.parts(
                        CompletedPart.builder().partNumber(1).eTag(tag).build())));
        writer.deleteObject(request -> request.bucket(Minio.BUCKET).key(zone + "/t/part-0"));
        assertThat(minio.keys(zone + "/t/")).containsExactly(key);
    }

    @Test
    void aRevokeStopsTheNextVendThoughTheKeyIsCached() {
        String id = table("t", "t");
        admin.letRead(schema + ".t", analyst);
        assertThat(analyst.vend(id, "READ").ok())
                .isEqualTo(analyst.vend(id, "read").ok())
                .isNotEqualTo(admin.vend(id, "READ").ok());
        admin.revoke("table", schema + ".t", analyst, "SELECT");
        analyst.vend(id, "READ").refused(403, "SELECT");
    }

    @Test
    void aKeyEndsWithTheGrantBehindIt() {
        String id = table("t", "t");
        admin.letUse(schema, analyst);
        Instant end = Instant.now().plusSeconds(5).truncatedTo(ChronoUnit.SECONDS);
        admin.change("table", schema + ".t", analyst, "add", List.of("SELECT"), "expires_at", end.toString())
                .ok();
        JsonNode key = analyst.vend(id, "READ").ok();
        S3Client reader = minio.client(key);

        assertThat(key.required("expiration_time").asLong()).isEqualTo(end.toEpochMilli());
        assertThat(read(reader, "t/part-0")).isEqualTo("rows");
        eventually(() -> assertStoreRefuses(() -> read(reader, "t/part-0")));
        analyst.vend(id, "READ").refused(403, "SELECT");
    }

    @Test
    void aPathKeyOpensItsFolderOnly() {
        minio.put(zone + "/raw/a.csv", "a");
        minio.put(zone + "/raw2/b.csv", "b");
        admin.grant("external_location", zone, analyst, "READ FILES");
        S3Client reader = minio.client(analyst.post(
                        "/api/2.0/unity-catalog/temporary-path-credentials",
                        json("url", "s3a://lake/" + zone + "/raw/", "operation", "PATH_READ"))
                .ok());
        assertThat(read(reader, "raw/a.csv")).isEqualTo("a");
        assertStoreRefuses(() -> read(reader, "raw2/b.csv"));
        assertStoreRefuses(() -> write(reader, "raw/c.csv"));
    }

    @Test
    void anExternalTablesFilesAreNeverTouched() {
        table("t", "t");
        admin.delete("/catalogs/" + schema.replace(".taxi", "") + "?force=true").expect(200);
        assertThat(minio.keys(zone + "/")).containsExactly(zone + "/t/part-0");
    }

    @Test
    void aManagedTablesLogIsWrittenToTheStoreAndOutlivesADrop() {
        String name = admin.newSchema("storage_root", url + "/root") + ".t";
        JsonNode table = admin.createManaged(name).ok();
        String folder = table.required("storage_location").asString().replace("s3://lake/", "");
        admin.delete("/tables/" + name).expect(200);

        assertThat(minio.get(folder + "/_delta_log/00000000000000000000.json"))
                .contains("\"metaData\"", "\"protocol\"");
        admin.vend(table.required("table_id").asString(), "READ").refused(404, "TABLE_NOT_FOUND");
        admin.vendPath("s3://lake/" + folder, "PATH_READ").expect(403);
    }

    @Test
    void aKeyMayLookForAFileOfItsFoldersNameAndNeverReadOne() {
        minio.put(zone + "/pay.csv", "salaries");
        Map.of("/pay.csv", 403, "/absent", 404).forEach((name, status) -> {
            S3Client key = minio.client(admin.vendPath("s3://lake/" + zone + name, "PATH_CREATE_TABLE")
                    .ok());
            assertThatThrownBy(() ->
                            key.getObjectAsBytes(get -> get.bucket(Minio.BUCKET).key(zone + name)))
                    .isInstanceOfSatisfying(
                            S3Exception.class,
                            refusal -> assertThat(refusal.statusCode()).isEqualTo(status));
        });
    }
}
