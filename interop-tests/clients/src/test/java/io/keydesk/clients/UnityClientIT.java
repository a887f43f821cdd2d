package io.keydesk.clients;

import static io.keydesk.rig.Site.unique;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.keydesk.rig.Api;
import io.keydesk.rig.DeltaTable;
import io.keydesk.rig.Installation;
import io.keydesk.rig.Minio;
import io.keydesk.rig.Site;
import io.keydesk.rig.Warehouse;
import io.unitycatalog.client.ApiClient;
import io.unitycatalog.client.ApiClientBuilder;
import io.unitycatalog.client.ApiException;
import io.unitycatalog.client.api.CatalogsApi;
import io.unitycatalog.client.api.CredentialsApi;
import io.unitycatalog.client.api.DeltaCommitsApi;
import io.unitycatalog.client.api.ExternalLocationsApi;
import io.unitycatalog.client.api.FunctionsApi;
import io.unitycatalog.client.api.GrantsApi;
import io.unitycatalog.client.api.MetastoresApi;
import io.unitycatalog.client.api.ModelVersionsApi;
import io.unitycatalog.client.api.RegisteredModelsApi;
import io.unitycatalog.client.api.SchemasApi;
import io.unitycatalog.client.api.TablesApi;
import io.unitycatalog.client.api.TemporaryCredentialsApi;
import io.unitycatalog.client.api.VolumesApi;
import io.unitycatalog.client.auth.TokenProvider;
import io.unitycatalog.client.delta.api.DeltaConfigurationApi;
import io.unitycatalog.client.delta.api.DeltaTablesApi;
import io.unitycatalog.client.delta.api.DeltaTemporaryCredentialsApi;
import io.unitycatalog.client.delta.model.DeltaAssertTableUUID;
import io.unitycatalog.client.delta.model.DeltaCreateStagingTableRequest;
import io.unitycatalog.client.delta.model.DeltaCreateTableRequest;
import io.unitycatalog.client.delta.model.DeltaCredentialOperation;
import io.unitycatalog.client.delta.model.DeltaDecimalType;
import io.unitycatalog.client.delta.model.DeltaLoadTableResponse;
import io.unitycatalog.client.delta.model.DeltaProtocol;
import io.unitycatalog.client.delta.model.DeltaRenameTableRequest;
import io.unitycatalog.client.delta.model.DeltaReportMetricsRequest;
import io.unitycatalog.client.delta.model.DeltaSetLatestBackfilledVersionUpdate;
import io.unitycatalog.client.delta.model.DeltaStagingTableResponse;
import io.unitycatalog.client.delta.model.DeltaStructField;
import io.unitycatalog.client.delta.model.DeltaStructFieldMetadata;
import io.unitycatalog.client.delta.model.DeltaStructType;
import io.unitycatalog.client.delta.model.DeltaTableType;
import io.unitycatalog.client.delta.model.DeltaUpdateTableRequest;
import io.unitycatalog.client.model.AwsCredentials;
import io.unitycatalog.client.model.AwsIamRoleRequest;
import io.unitycatalog.client.model.CatalogInfo;
import io.unitycatalog.client.model.ColumnInfo;
import io.unitycatalog.client.model.ColumnTypeName;
import io.unitycatalog.client.model.CreateCatalog;
import io.unitycatalog.client.model.CreateCredentialRequest;
import io.unitycatalog.client.model.CreateExternalLocation;
import io.unitycatalog.client.model.CreateFunction;
import io.unitycatalog.client.model.CreateFunctionRequest;
import io.unitycatalog.client.model.CreateModelVersion;
import io.unitycatalog.client.model.CreateRegisteredModel;
import io.unitycatalog.client.model.CreateSchema;
import io.unitycatalog.client.model.CreateStagingTable;
import io.unitycatalog.client.model.CreateTable;
import io.unitycatalog.client.model.CreateVolumeRequestContent;
import io.unitycatalog.client.model.CredentialInfo;
import io.unitycatalog.client.model.CredentialPurpose;
import io.unitycatalog.client.model.DataSourceFormat;
import io.unitycatalog.client.model.DeltaCommit;
import io.unitycatalog.client.model.DeltaCommitInfo;
import io.unitycatalog.client.model.DeltaGetCommits;
import io.unitycatalog.client.model.Dependency;
import io.unitycatalog.client.model.DependencyList;
import io.unitycatalog.client.model.ExternalLocationInfo;
import io.unitycatalog.client.model.FinalizeModelVersion;
import io.unitycatalog.client.model.FunctionDependency;
import io.unitycatalog.client.model.FunctionInfo;
import io.unitycatalog.client.model.FunctionParameterInfo;
import io.unitycatalog.client.model.FunctionParameterInfos;
import io.unitycatalog.client.model.FunctionParameterMode;
import io.unitycatalog.client.model.FunctionParameterType;
import io.unitycatalog.client.model.GenerateTemporaryModelVersionCredential;
import io.unitycatalog.client.model.GenerateTemporaryPathCredential;
import io.unitycatalog.client.model.GenerateTemporaryTableCredential;
import io.unitycatalog.client.model.GenerateTemporaryVolumeCredential;
import io.unitycatalog.client.model.ListSchemasResponse;
import io.unitycatalog.client.model.ModelVersionInfo;
import io.unitycatalog.client.model.ModelVersionOperation;
import io.unitycatalog.client.model.ModelVersionStatus;
import io.unitycatalog.client.model.PathOperation;
import io.unitycatalog.client.model.PermissionsChange;
import io.unitycatalog.client.model.Privilege;
import io.unitycatalog.client.model.PrivilegeAssignment;
import io.unitycatalog.client.model.RegisteredModelInfo;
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
import io.unitycatalog.client.model.UpdateModelVersion;
import io.unitycatalog.client.model.UpdatePermissions;
import io.unitycatalog.client.model.UpdateRegisteredModel;
import io.unitycatalog.client.model.UpdateSchema;
import io.unitycatalog.client.model.UpdateVolumeRequestContent;
import io.unitycatalog.client.model.VolumeInfo;
import io.unitycatalog.client.model.VolumeOperation;
import io.unitycatalog.client.model.VolumeType;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Unity Catalog's published Java client, through every route that it and Keydesk share. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class UnityClientIT {
    private static final Set<String> DRIVEN = ConcurrentHashMap.newKeySet();
    private final Site site = Installation.site();
    private final ApiClient admin = client(site.admin());
    private final String name = unique("nyc");

    static ApiClient client(Api caller) {
        return ApiClientBuilder.create()
                .uri(caller.url())
                .tokenProvider(TokenProvider.create(Map.of("type", "static", "token", caller.token())))
                .addRequestInterceptor(request -> StackWalker.getInstance()
                        .forEach(frame -> DRIVEN.add(frame.getClassName() + "." + frame.getMethodName())))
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

    @Test
    void volumes() throws ApiException {
        Installation.Workshop shop = Installation.Workshop.open();
        VolumesApi volumes = new VolumesApi(client(shop.user()));
        CreateVolumeRequestContent request =
                new CreateVolumeRequestContent().catalogName(shop.catalog()).schemaName("taxi");
        VolumeInfo managed = volumes.createVolume(request.name("a").volumeType(VolumeType.MANAGED));
        VolumeInfo external = volumes.createVolume(
                request.name("b").volumeType(VolumeType.EXTERNAL).storageLocation(shop.folder("b")));
        assertThat(managed.getStorageLocation()).endsWith("/volumes/" + managed.getVolumeId());
        assertThat(volumes.listVolumes(shop.catalog(), "taxi", null, null).getVolumes())
                .containsExactly(managed, external);

        TemporaryCredentials key = new TemporaryCredentialsApi(client(shop.user()))
                .generateTemporaryVolumeCredentials(new GenerateTemporaryVolumeCredential()
                        .volumeId(external.getVolumeId())
                        .operation(VolumeOperation.WRITE_VOLUME));
        assertWritesOnlyInside(key, shop.folder("b"));
        assertThat(volumes.updateVolume(
                        shop.schema() + ".b",
                        new UpdateVolumeRequestContent().newName("c").comment("x")))
                .isEqualTo(volumes.getVolume(shop.schema() + ".c"));
        volumes.deleteVolume(shop.schema() + ".c");
        assertRefused(404, "NOT_FOUND", () -> volumes.getVolume(shop.schema() + ".c"));
    }

    private static void assertWritesOnlyInside(TemporaryCredentials key, String folder) {
        S3Client s3 = Installation.minio().client(JsonMapper.shared().<JsonNode>valueToTree(key));
        String prefix = folder.replace("s3://lake/", "");
        s3.putObject(put -> put.bucket(Minio.BUCKET).key(prefix + "/file"), RequestBody.fromString("x"));
        assertThatThrownBy(() -> s3.putObject(
                        put -> put.bucket(Minio.BUCKET).key(prefix + "0/file"), RequestBody.fromString("x")))
                .hasMessageContaining("403");
    }

    @Test
    void functionsAndViews() throws ApiException {
        Installation.Workshop shop = Installation.Workshop.open();
        FunctionsApi functions = new FunctionsApi(client(shop.user()));
        FunctionParameterInfos inputs = new FunctionParameterInfos()
                .addParametersItem(new FunctionParameterInfo()
                        .name("x")
                        .typeText("INT")
                        .typeJson("{}")
                        .typeName(ColumnTypeName.INT)
                        .position(0)
                        .typePrecision(0)
                        .typeScale(0)
                        .parameterMode(FunctionParameterMode.IN)
                        .parameterType(FunctionParameterType.PARAM)
                        .parameterDefault("1"));
        FunctionInfo made = functions.createFunction(new CreateFunctionRequest()
                .functionInfo(new CreateFunction()
                        .catalogName(shop.catalog())
                        .schemaName("taxi")
                        .name("twice")
                        .inputParams(inputs)
                        .dataType(ColumnTypeName.INT)
                        .fullDataType("int")
                        .routineBody(CreateFunction.RoutineBodyEnum.EXTERNAL)
                        .routineDefinition("return 2 * x")
                        .externalLanguage("python")
                        .parameterStyle(CreateFunction.ParameterStyleEnum.S)
                        .isDeterministic(true)
                        .isNullCall(false)
                        .sqlDataAccess(CreateFunction.SqlDataAccessEnum.NO_SQL)
                        .securityType(CreateFunction.SecurityTypeEnum.DEFINER)
                        .specificName("twice")
                        .properties("{}")));
        assertThat(made.getInputParams()).isEqualTo(inputs);
        assertThat(made.getIsDeterministic()).isTrue();
        assertThat(functions.listFunctions(shop.catalog(), "taxi", null, null).getFunctions())
                .containsExactly(functions.getFunction(made.getFullName()))
                .containsExactly(made);

        DependencyList uses = new DependencyList()
                .addDependenciesItem(
                        new Dependency().function(new FunctionDependency().functionFullName(made.getFullName())));
        assertThat(new TablesApi(client(shop.user()))
                        .createTable(new CreateTable()
                                .catalogName(shop.catalog())
                                .schemaName("taxi")
                                .name("v")
                                .tableType(TableType.VIEW)
                                .viewDefinition("select twice(1)")
                                .viewDependencies(uses))
                        .getViewDependencies())
                .isEqualTo(uses);
        functions.deleteFunction(made.getFullName());
        assertRefused(404, "NOT_FOUND", () -> functions.getFunction(made.getFullName()));
    }

    @Test
    void models() throws ApiException {
        Installation.Workshop shop = Installation.Workshop.open();
        ApiClient client = client(shop.user());
        RegisteredModelsApi models = new RegisteredModelsApi(client);
        ModelVersionsApi versions = new ModelVersionsApi(client);
        String model = shop.schema() + ".fares";
        models.createRegisteredModel(new CreateRegisteredModel()
                .catalogName(shop.catalog())
                .schemaName("taxi")
                .name("draft"));
        RegisteredModelInfo renamed =
                models.updateRegisteredModel(shop.schema() + ".draft", new UpdateRegisteredModel().newName("fares"));
        assertThat(models.listRegisteredModels(null, null, null, null).getRegisteredModels())
                .containsExactly(renamed)
                .containsExactly(models.getRegisteredModel(model));

        ModelVersionInfo first = versions.createModelVersion(new CreateModelVersion()
                .catalogName(shop.catalog())
                .schemaName("taxi")
                .modelName("fares")
                .source("runs:/1")
                .runId("1"));
        assertWritesOnlyInside(
                new TemporaryCredentialsApi(client)
                        .generateTemporaryModelVersionCredentials(new GenerateTemporaryModelVersionCredential()
                                .catalogName(shop.catalog())
                                .schemaName("taxi")
                                .modelName("fares")
                                .version(1L)
                                .operation(ModelVersionOperation.READ_WRITE_MODEL_VERSION)),
                first.getStorageLocation());
        assertThat(versions.finalizeModelVersion(
                                model,
                                1L,
                                new FinalizeModelVersion().fullName(model).version(1L))
                        .getStatus())
                .isEqualTo(ModelVersionStatus.READY);
        ModelVersionInfo commented = versions.updateModelVersion(model, 1L, new UpdateModelVersion().comment("good"));
        assertThat(versions.listModelVersions(model, null, null).getModelVersions())
                .containsExactly(commented)
                .containsExactly(versions.getModelVersion(model, 1L));

        assertRefused(409, "ABORTED", () -> models.deleteRegisteredModel(model, false));
        versions.deleteModelVersion(model, 1L);
        models.deleteRegisteredModel(model, false);
    }

    @Test
    void delta() throws ApiException {
        Installation.Workshop shop = Installation.Workshop.open();
        ApiClient client = client(shop.user());
        DeltaTablesApi tables = new DeltaTablesApi(client);
        DeltaTemporaryCredentialsApi keys = new DeltaTemporaryCredentialsApi(client);
        String catalog = shop.catalog();
        assertThat(new DeltaConfigurationApi(client)
                        .getConfig(catalog, "1.1,2.3")
                        .getEndpoints())
                .hasSize(11);

        DeltaStagingTableResponse staged =
                tables.createStagingTable(catalog, "taxi", new DeltaCreateStagingTableRequest().name("t"));
        UUID id = staged.getTableId();
        assertThat(keys.getStagingTableCredentials(id).getStorageCredentials())
                .isEqualTo(staged.getStorageCredentials());
        DeltaLoadTableResponse made = tables.createTable(
                catalog,
                "taxi",
                new DeltaCreateTableRequest()
                        .name("t")
                        .location(staged.getLocation())
                        .tableType(DeltaTableType.MANAGED)
                        .columns(new DeltaStructType()
                                .addFieldsItem(new DeltaStructField()
                                        .name("fare")
                                        .type(new DeltaDecimalType()
                                                .precision(8)
                                                .scale(2))
                                        .nullable(true)
                                        .metadata(new DeltaStructFieldMetadata())))
                        .protocol(new DeltaProtocol()
                                .minReaderVersion(3)
                                .minWriterVersion(7)
                                .readerFeatures(staged.getRequiredProtocol().getReaderFeatures())
                                .writerFeatures(staged.getRequiredProtocol().getWriterFeatures()))
                        .properties(staged.getRequiredProperties())
                        .lastCommitTimestampMs(1L));
        assertThat(tables.loadTable(catalog, "taxi", "t")).isEqualTo(made);

        DeltaCommitsApi commits = new DeltaCommitsApi(client);
        DeltaCommitInfo first = new DeltaCommitInfo()
                .version(1L)
                .timestamp(2L)
                .fileName("a.json")
                .fileSize(3L)
                .fileModificationTimestamp(4L);
        commits.commit(new DeltaCommit()
                .tableId(id.toString())
                .tableUri(staged.getLocation())
                .commitInfo(first));
        assertThat(commits.getCommits(new DeltaGetCommits()
                                .tableId(id.toString())
                                .tableUri(staged.getLocation())
                                .startVersion(0L))
                        .getCommits())
                .containsExactly(first);
        assertThat(tables.updateTable(
                                catalog,
                                "taxi",
                                "t",
                                new DeltaUpdateTableRequest()
                                        .addRequirementsItem(new DeltaAssertTableUUID().uuid(id))
                                        .addUpdatesItem(
                                                new DeltaSetLatestBackfilledVersionUpdate().latestPublishedVersion(1L)))
                        .getCommits())
                .isEmpty();
        tables.reportMetrics(catalog, "taxi", "t", new DeltaReportMetricsRequest().tableId(id));

        tables.renameTable(catalog, "taxi", "t", new DeltaRenameTableRequest().newName("u"));
        tables.tableExists(catalog, "taxi", "u");
        assertThat(keys.getTableCredentials(DeltaCredentialOperation.READ, catalog, "taxi", "u")
                        .getStorageCredentials()
                        .get(0)
                        .getPrefix())
                .isEqualTo(staged.getLocation());
        assertThat(keys.getTemporaryPathCredentials(shop.folder("new"), DeltaCredentialOperation.READ_WRITE)
                        .getStorageCredentials()
                        .get(0)
                        .getPrefix())
                .isEqualTo(shop.folder("new"));
        tables.deleteTable(catalog, "taxi", "u");
        assertRefused(404, "NoSuchTableException", () -> tables.loadTable(catalog, "taxi", "u"));
    }

    @Test
    void aSchemaOfEveryFormatLists() throws ApiException {
        Installation.Workshop shop = Installation.Workshop.open();
        DeltaTable.create(shop.user(), shop.schema() + ".a");
        Warehouse.of(shop.user(), shop.schema()).create("b").ok();
        Warehouse.of(shop.user(), shop.schema()).createView("c").ok();
        assertThat(new TablesApi(client(shop.user()))
                        .listTables(shop.catalog(), "taxi", null, null)
                        .getTables())
                .map(table -> table.getTableType() + " " + table.getDataSourceFormat() + " "
                        + table.getColumns().get(0).getTypeName())
                .containsExactly("MANAGED DELTA LONG", "MANAGED null LONG", "VIEW null LONG");
    }

    /** What Unity Catalog's Spark connector sends besides the Delta API: schema DDL, SHOW, an external Parquet table, and DROP. */
    @Test
    void theSparkConnectorsOwnCalls() throws ApiException {
        Installation.Workshop shop = Installation.Workshop.open();
        ApiClient client = client(shop.user());
        SchemasApi schemas = new SchemasApi(client);
        TablesApi tables = new TablesApi(client);
        String schema = shop.catalog() + ".Sales";
        assertRefused(404, "SCHEMA_NOT_FOUND", () -> schemas.getSchema(schema));
        schemas.createSchema(new CreateSchema()
                .catalogName(shop.catalog())
                .name("Sales")
                .properties(Map.of("comment", "hello", "owner", "spark")));
        assertThat(schemas.listSchemas(shop.catalog(), 0, null).getSchemas())
                .map(SchemaInfo::getComment)
                .containsExactly("hello", null);

        assertRefused(
                404, "NoSuchTableException", () -> new DeltaTablesApi(client).loadTable(shop.catalog(), "Sales", "p"));
        AwsCredentials key = new TemporaryCredentialsApi(client)
                .generateTemporaryPathCredentials(new GenerateTemporaryPathCredential()
                        .url(shop.folder("p"))
                        .operation(PathOperation.PATH_CREATE_TABLE))
                .getAwsTempCredentials();
        tables.createTable(new CreateTable()
                .catalogName(shop.catalog())
                .schemaName("Sales")
                .name("p")
                .tableType(TableType.EXTERNAL)
                .dataSourceFormat(DataSourceFormat.PARQUET)
                .storageLocation(shop.folder("p"))
                .columns(List.of())
                .properties(Map.of(
                        "option.fs.unitycatalog.auth.token",
                        shop.user().token(),
                        "fs.s3a.init.secret.key",
                        key.getSecretAccessKey(),
                        "long",
                        "x".repeat(300))));
        assertRefused(
                400,
                "UnsupportedTableFormatException",
                () -> new DeltaTablesApi(client).loadTable(shop.catalog(), "sales", "P"));
        assertThat(tables.getTable(schema + ".p", true, true).getProperties()).containsOnlyKeys("long");
        assertThat(tables.listTables(shop.catalog(), "SALES", 0, null).getTables())
                .map(TableInfo::getName)
                .containsExactly("p");

        assertRefused(400, "FAILED_PRECONDITION", () -> schemas.deleteSchema(schema, false));
        tables.deleteTable(schema + ".p");
        schemas.deleteSchema(schema, false);
    }

    /** The client is generated from all.yaml and delta.yaml, so its operations are theirs. */
    @Test
    @Order(Integer.MAX_VALUE)
    void everyOperationOfTheClientWasDriven() throws Exception {
        List<String> operations = new ArrayList<>();
        try (ZipFile jar = new ZipFile(new File(ApiClient.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI()))) {
            for (String file : jar.stream()
                    .map(ZipEntry::getName)
                    .filter(entry -> entry.matches(".*/api/\\w+Api\\.class"))
                    .toList()) {
                Class<?> api = Class.forName(file.replace(".class", "").replace('/', '.'));
                Stream.of(api.getMethods())
                        .filter(method -> method.getName().endsWith("WithHttpInfo"))
                        .forEach(method -> operations.add(api.getName() + "." + method.getName()));
            }
        }
        assertThat(Set.copyOf(operations)).hasSizeGreaterThan(60).isSubsetOf(DRIVEN);
    }
}
