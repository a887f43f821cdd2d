package io.keydesk.clients;

import static io.keydesk.rig.Site.unique;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.keydesk.rig.Api;
import io.keydesk.rig.Minio;
import io.keydesk.rig.Site;
import io.unitycatalog.client.ApiClient;
import io.unitycatalog.client.ApiClientBuilder;
import io.unitycatalog.client.ApiException;
import io.unitycatalog.client.api.CatalogsApi;
import io.unitycatalog.client.api.CredentialsApi;
import io.unitycatalog.client.api.ExternalLocationsApi;
import io.unitycatalog.client.api.GrantsApi;
import io.unitycatalog.client.api.MetastoresApi;
import io.unitycatalog.client.api.SchemasApi;
import io.unitycatalog.client.api.TablesApi;
import io.unitycatalog.client.api.TemporaryCredentialsApi;
import io.unitycatalog.client.auth.TokenProvider;
import io.unitycatalog.client.model.AwsIamRoleRequest;
import io.unitycatalog.client.model.CatalogInfo;
import io.unitycatalog.client.model.ColumnInfo;
import io.unitycatalog.client.model.ColumnTypeName;
import io.unitycatalog.client.model.CreateCatalog;
import io.unitycatalog.client.model.CreateCredentialRequest;
import io.unitycatalog.client.model.CreateExternalLocation;
import io.unitycatalog.client.model.CreateSchema;
import io.unitycatalog.client.model.CreateStagingTable;
import io.unitycatalog.client.model.CreateTable;
import io.unitycatalog.client.model.CredentialInfo;
import io.unitycatalog.client.model.CredentialPurpose;
import io.unitycatalog.client.model.DataSourceFormat;
import io.unitycatalog.client.model.ExternalLocationInfo;
import io.unitycatalog.client.model.GenerateTemporaryPathCredential;
import io.unitycatalog.client.model.GenerateTemporaryTableCredential;
import io.unitycatalog.client.model.ListSchemasResponse;
import io.unitycatalog.client.model.PathOperation;
import io.unitycatalog.client.model.PermissionsChange;
import io.unitycatalog.client.model.Privilege;
import io.unitycatalog.client.model.PrivilegeAssignment;
import io.unitycatalog.client.model.SchemaInfo;
import io.unitycatalog.client.model.SecurableType;
import io.unitycatalog.client.model.StagingTableInfo;
import io.unitycatalog.client.model.TableInfo;
import io.unitycatalog.client.model.TableOperation;
import io.unitycatalog.client.model.TableType;
import io.unitycatalog.client.model.TemporaryCredentials;
import io.unitycatalog.client.model.UpdateCatalog;
import io.unitycatalog.client.model.UpdateCredentialRequest;
import io.unitycatalog.client.model.UpdateExternalLocation;
import io.unitycatalog.client.model.UpdatePermissions;
import io.unitycatalog.client.model.UpdateSchema;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Unity Catalog's published Java client, through every route that it and Keydesk share. */
class UnityClientIT {
    private final Site site = Installation.site();
    private final ApiClient admin = client(site.admin());
    private final String name = unique("nyc");

    static ApiClient client(Api caller) {
        return ApiClientBuilder.create()
                .uri(caller.url())
                .tokenProvider(TokenProvider.create(Map.of("type", "static", "token", caller.token())))
                .build();
    }

    static void assertRefused(int status, String code, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOfSatisfying(ApiException.class, e -> {
            assertThat(e.getCode()).isEqualTo(status);
            assertThat(e.getResponseBody()).contains(code);
        });
    }

    @Test
    void catalogsAndSchemas() throws ApiException {
        CatalogsApi catalogs = new CatalogsApi(admin);
        SchemasApi schemas = new SchemasApi(admin);
        assertThat(UUID.fromString(new MetastoresApi(admin).summary().getMetastoreId())
                        .version())
                .isEqualTo(4);

        CatalogInfo catalog = catalogs.createCatalog(
                new CreateCatalog().name(name).comment("Größe").properties(Map.of("k", "v")));
        assertThat(catalogs.getCatalog(name)).isEqualTo(catalog);
        assertThat(catalogs.listCatalogs(null, null).getCatalogs()).contains(catalog);
        assertRefused(400, "CATALOG_ALREADY_EXISTS", () -> catalogs.createCatalog(new CreateCatalog().name(name)));

        SchemaInfo first =
                schemas.createSchema(new CreateSchema().catalogName(name).name("a+1"));
        SchemaInfo second =
                schemas.createSchema(new CreateSchema().catalogName(name).name("表"));
        assertThat(schemas.getSchema(name + ".a+1")).isEqualTo(first);
        String token = schemas.listSchemas(name, 1, null).getNextPageToken();
        assertThat(schemas.listSchemas(name, 1, token)).isEqualTo(new ListSchemasResponse().schemas(List.of(second)));
        assertThat(schemas.updateSchema(name + ".表", new UpdateSchema().newName("b"))
                        .getFullName())
                .isEqualTo(name + ".b");
        schemas.deleteSchema(name + ".b", false);

        assertThat(catalogs.updateCatalog(name, new UpdateCatalog().newName(name + "2"))
                        .getProperties())
                .isEqualTo(Map.of("k", "v"));
        assertRefused(400, "FAILED_PRECONDITION", () -> catalogs.deleteCatalog(name + "2", false));
        catalogs.deleteCatalog(name + "2", true);
        assertRefused(404, "CATALOG_NOT_FOUND", () -> catalogs.getCatalog(name + "2"));
    }

    @Test
    void credentialsAndExternalLocations() throws ApiException {
        CredentialsApi credentials = new CredentialsApi(admin);
        ExternalLocationsApi locations = new ExternalLocationsApi(admin);

        CredentialInfo credential = credentials.createCredential(new CreateCredentialRequest()
                .name(name)
                .purpose(CredentialPurpose.STORAGE)
                .awsIamRole(new AwsIamRoleRequest().roleArn("arn:aws:iam::123456789012:role/lake")));
        assertThat(credential.getAwsIamRole().getExternalId()).isNotEmpty();
        assertThat(credentials.getCredential(name)).isEqualTo(credential);
        assertThat(credentials
                        .listCredentials(null, null, CredentialPurpose.STORAGE)
                        .getCredentials())
                .contains(credential);
        ExternalLocationInfo location = locations.createExternalLocation(new CreateExternalLocation()
                .name(name)
                .url("s3://lake/" + name + "/")
                .credentialName(name));
        assertThat(location.getCredentialId()).isEqualTo(credential.getId());
        assertThat(locations.getExternalLocation(name)).isEqualTo(location);
        assertThat(locations.listExternalLocations(null, null).getExternalLocations())
                .contains(location);

        credentials.updateCredential(name, new UpdateCredentialRequest().newName(name + "2"));
        assertThat(locations
                        .updateExternalLocation(name, new UpdateExternalLocation().comment("raw"))
                        .getCredentialName())
                .isEqualTo(name + "2");
        assertRefused(400, "INVALID_ARGUMENT", () -> credentials.deleteCredential(name + "2", false));
        locations.deleteExternalLocation(name, false);
        credentials.deleteCredential(name + "2", false);
        assertRefused(404, "NOT_FOUND", () -> credentials.getCredential(name + "2"));
    }

    @Test
    void tablesGrantsAndKeys() throws ApiException {
        Minio minio = Installation.minio();
        String zone = site.admin().newZone(Minio.BUCKET);
        String schema = site.admin().newSchema("storage_root", "s3://lake/" + zone + "/managed");
        String catalog = schema.replace(".taxi", "");
        Api analyst = site.newUser();
        TablesApi tables = new TablesApi(admin);
        GrantsApi grants = new GrantsApi(admin);
        ColumnInfo id = new ColumnInfo()
                .name("id")
                .typeText("int")
                .typeName(ColumnTypeName.INT)
                .typeJson("{\"name\":\"id\",\"type\":\"integer\",\"nullable\":true,\"metadata\":{}}")
                .position(0)
                .typePrecision(0)
                .typeScale(0);
        CreateTable request = new CreateTable()
                .catalogName(catalog)
                .schemaName("taxi")
                .columns(List.of(id))
                .dataSourceFormat(DataSourceFormat.DELTA);

        StagingTableInfo staged = tables.createStagingTable(
                new CreateStagingTable().catalogName(catalog).schemaName("taxi").name("managed"));
        TableInfo managed = tables.createTable(request.name("managed")
                .tableType(TableType.MANAGED)
                .storageLocation(staged.getStagingLocation())
                .properties(Map.of("io.unitycatalog.tableId", staged.getId())));
        assertThat(managed.getTableId()).isEqualTo(staged.getId());
        String folder = "s3://lake/" + zone + "/trips";
        TemporaryCredentials forCreate = new TemporaryCredentialsApi(admin)
                .generateTemporaryPathCredentials(
                        new GenerateTemporaryPathCredential().url(folder).operation(PathOperation.PATH_CREATE_TABLE));
        assertThat(forCreate.getAwsTempCredentials().getSessionToken()).isNotEmpty();
        TableInfo trips = tables.createTable(request.name("trips")
                .tableType(TableType.EXTERNAL)
                .storageLocation(folder)
                .properties(Map.of()));
        assertThat(tables.getTable(schema + ".trips", true, true)).isEqualTo(trips);
        assertThat(trips.getColumns()).containsExactly(id);

        TemporaryCredentialsApi keys = new TemporaryCredentialsApi(client(analyst));
        GenerateTemporaryTableCredential read = new GenerateTemporaryTableCredential()
                .tableId(trips.getTableId())
                .operation(TableOperation.READ);
        assertRefused(403, "PERMISSION_DENIED", () -> keys.generateTemporaryTableCredentials(read));
        grants.update(
                SecurableType.CATALOG,
                catalog,
                change(new PermissionsChange().add(List.of(Privilege.USE_CATALOG, Privilege.USE_SCHEMA)), analyst));
        grants.update(
                SecurableType.TABLE,
                schema + ".trips",
                change(new PermissionsChange().add(List.of(Privilege.SELECT)), analyst));
        assertThat(grants.get(SecurableType.TABLE, schema + ".trips", analyst.name())
                        .getPrivilegeAssignments())
                .containsExactly(
                        new PrivilegeAssignment().principal(analyst.name()).privileges(List.of(Privilege.SELECT)));
        assertThat(new TablesApi(client(analyst))
                        .listTables(catalog, "taxi", 0, null)
                        .getTables())
                .containsExactly(trips);
        minio.put(zone + "/trips/part-0", "rows");
        JsonNode key = JsonMapper.shared().valueToTree(keys.generateTemporaryTableCredentials(read));
        assertThat(minio.client(key)
                        .getObjectAsBytes(get -> get.bucket(Minio.BUCKET).key(zone + "/trips/part-0"))
                        .asUtf8String())
                .isEqualTo("rows");

        grants.update(
                SecurableType.TABLE,
                schema + ".trips",
                change(new PermissionsChange().remove(List.of(Privilege.SELECT)), analyst));
        assertRefused(403, "PERMISSION_DENIED", () -> keys.generateTemporaryTableCredentials(read));
        tables.deleteTable(schema + ".trips");
        assertRefused(404, "TABLE_NOT_FOUND", () -> tables.getTable(schema + ".trips", null, null));
    }

    private static UpdatePermissions change(PermissionsChange change, Api principal) {
        return new UpdatePermissions().addChangesItem(change.principal(principal.name()));
    }
}
