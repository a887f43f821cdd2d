package io.keydesk.demo;

import static io.keydesk.demo.Narrator.say;
import static io.keydesk.rig.Api.column;
import static io.keydesk.rig.Api.json;

import io.keydesk.core.StoragePath;
import io.keydesk.rig.Api;
import io.keydesk.rig.Minio;
import io.keydesk.storage.files.Folder;
import io.keydesk.storage.local.LocalFolder;
import io.keydesk.storage.s3.S3Folder;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import tools.jackson.databind.JsonNode;

/** The schema {@code nyc.taxi} and the files of its tables, which lie in MinIO or else in local folders. */
record TaxiSchema(Api admin, @Nullable Minio minio) {
    static final String NO_STORE =
            "Left out: MinIO is not installed, and a local folder has no keys and refuses nobody.";

    boolean hasStore() {
        return minio != null;
    }

    void create() {
        Map<String, Object> catalog = json("name", "nyc");
        if (hasStore()) {
            String root = "s3://" + Minio.BUCKET + "/nyc";
            admin.post(
                            "/credentials",
                            json(
                                    "name",
                                    "lake",
                                    "aws_iam_role",
                                    json("role_arn", "arn:aws:iam::123456789012:role/lake")))
                    .ok();
            admin.post("/external-locations", json("name", "nyc", "url", root, "credential_name", "lake"))
                    .ok();
            catalog.put("storage_root", root);
        }
        admin.post("/catalogs", catalog).ok();
        admin.post("/schemas", json("catalog_name", "nyc", "name", "taxi")).ok();
    }

    JsonNode createTable(String name, SampleTable sample) throws IOException {
        List<Map<String, Object>> columns = sample.schema().fields().stream()
                .map(field -> column(field.getName(), field.getDataType().toString()))
                .toList();
        JsonNode table = admin.createManaged(name, "columns", columns).ok();
        sample.appendTo(folder(
                admin.vend(table.required("table_id").asString(), "READ_WRITE").ok(), table));
        say("%-17s %,5d generated rows in a folder that the catalog chose"
                .formatted(name, sample.rows().size()));
        return table;
    }

    /** The table's folder as a client with this key, and no other, reaches it. */
    Folder folder(JsonNode key, JsonNode table) {
        StoragePath location =
                StoragePath.parse(table.required("storage_location").asString());
        return minio == null ? new LocalFolder(location) : new S3Folder(minio.client(key), location, sessionKey(key));
    }

    static AwsSessionCredentials sessionKey(JsonNode vended) {
        JsonNode aws = vended.required("aws_temp_credentials");
        return AwsSessionCredentials.create(
                aws.required("access_key_id").asString(),
                aws.required("secret_access_key").asString(),
                aws.required("session_token").asString());
    }
}
