package io.keydesk.stores;

import static io.keydesk.rig.Api.json;
import static io.keydesk.rig.Site.unique;
import static io.keydesk.stores.Stores.ADMIN;
import static io.keydesk.stores.Stores.AZURE;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.rig.Api;
import io.keydesk.rig.Reply;
import io.keydesk.rig.Warehouse;
import java.time.Instant;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What is particular to Azure. */
@Tag("soak")
class AzureIT {
    private final Zone zone = Zone.in(AZURE);

    private static Map<String, String> fieldsOf(Reply vended) {
        return Http.form(AZURE.keyIn(vended.ok()).get("azure.sas-token"));
    }

    @Test
    void aSignatureHasThePublishedFieldsAndNoOthers() {
        String id = zone.externalTable("t", "a b/t1");
        Reply vended = zone.user().vend(id, "READ");
        Map<String, String> sas = fieldsOf(vended);

        assertThat(sas)
                .containsOnlyKeys(
                        "sv", "sr", "sdd", "sp", "se", "spr", "scid", "skoid", "sktid", "skt", "ske", "sks", "skv",
                        "sig")
                .containsAllEntriesOf(Map.of(
                        "sr",
                        "d",
                        "sdd",
                        "3",
                        "sp",
                        "rle",
                        "spr",
                        "https",
                        "sks",
                        "b",
                        "skoid",
                        Azure.TENANT,
                        "sktid",
                        Azure.TENANT))
                .containsEntry("sig", AZURE.signatureOf(sas, zone.name() + "/a b/t1"));
        assertThat(sas.get("sv")).isGreaterThanOrEqualTo("2026-04-06");
        assertThat(Instant.parse(sas.get("se")))
                .isEqualTo(Instant.ofEpochMilli(
                        vended.json().required("expiration_time").asLong()))
                .isBetween(Instant.now().plusSeconds(3000), Instant.now().plusSeconds(3600))
                .isBefore(Instant.parse(sas.get("ske")));
        assertThat(Instant.parse(sas.get("skt"))).isBefore(Instant.now());
        assertThat(fieldsOf(zone.user().vend(id, "READ_WRITE"))).containsEntry("sp", "racwdlme");
        assertThat(ADMIN.get(Api.OWN + "/audit?principal=" + zone.user().name()).text())
                .contains(sas.get("scid"));
        assertThat(vended.json().propertyNames())
                .containsExactlyInAnyOrder("azure_user_delegation_sas", "expiration_time", "url");
    }

    @Test
    void oneDelegationKeySignsManyKeys() {
        int before = AZURE.delegationKeysGiven.get();
        IntStream.range(0, 5)
                .forEach(i -> zone.user()
                        .vend(zone.externalTable("t" + i, "t" + i), "READ")
                        .ok());
        assertThat(AZURE.delegationKeysGiven.get() - before).isLessThanOrEqualTo(1);
    }

    @Test
    void theBlobAndDfsHostsAreOneFolder() {
        String atBlobHost = zone.folder().replace(".dfs.", ".blob.") + "/t1";
        String id = zone.user()
                .createTable(zone.schema() + ".t", "storage_location", atBlobHost)
                .ok()
                .required("table_id")
                .asString();
        zone.user()
                .createTable(zone.schema() + ".u", "storage_location", zone.folder() + "/t1/inner")
                .refused(400, "inside the folder of a table");
        assertThat(zone.accessFrom(zone.user().vend(id, "READ_WRITE")).write(zone.folder() + "/t1/file", "x"))
                .isEqualTo(201);
    }

    @Test
    void foldersThatOneSignatureCannotOpenExactlyAreRefused() {
        zone.user()
                .createTable(zone.schema() + ".t", "storage_location", zone.folder() + "/t1.")
                .refused(400, "ends in a dot");
        zone.icebergTable("ice", "location", zone.folder() + "/first");
        Warehouse.of(zone.user(), zone.schema())
                .commit("ice", Warehouse.moveTo(zone.folder() + "/second"))
                .refused(400, "only one directory");
    }

    private Reply vendIn(String root) {
        String table = zone.schema() + "." + unique("t");
        return ADMIN.vend(
                ADMIN.createTable(table, "storage_location", root + "/" + unique("t"))
                        .ok()
                        .required("table_id")
                        .asString(),
                "READ");
    }

    @Test
    void anAccountWithoutAHierarchicalNamespaceIsRefused() {
        vendIn(Azure.rootOf(Azure.FLAT_ACCOUNT)).refused(400, "no hierarchical namespace");
        ADMIN.createManaged(
                        ADMIN.newSchema("storage_root", Azure.rootOf(Azure.FLAT_ACCOUNT) + "/" + unique("root")) + ".t")
                .refused(400, "no hierarchical namespace");
    }

    @Test
    void aWrongSecretIsNamedAndNotRepeated() {
        assertThat(vendIn(Azure.rootOf("locked"))
                        .refused(400, "AADSTS7000215", "client-secret")
                        .text())
                .doesNotContain("wrong-secret");
        assertThat(Stores.SERVER.output()).doesNotContain("wrong-secret");
        Reply site = ADMIN.post(Api.OWN + "/site-checks", json());
        assertThat(site.ok()
                        .required("steps")
                        .valueStream()
                        .filter(step -> !step.path("passed").asBoolean(true))
                        .map(step -> step.required("name").asString()))
                .containsExactly("store keydesk.storage.azure[2]");
    }

    @Test
    void noOtherHostLeadsToAnAccount() {
        vendIn("abfss://data@lake.privatelink.dfs.core.windows.net").refused(400, "keydesk.storage.azure");
        vendIn("abfss://data@lake").refused(400, "keydesk.storage.azure");
    }
}
