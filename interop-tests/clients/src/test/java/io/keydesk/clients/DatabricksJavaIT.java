package io.keydesk.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.databricks.sdk.WorkspaceClient;
import com.databricks.sdk.core.DatabricksConfig;
import com.databricks.sdk.core.error.platform.BadRequest;
import com.databricks.sdk.core.error.platform.InvalidParameterValue;
import com.databricks.sdk.core.error.platform.NotFound;
import com.databricks.sdk.core.error.platform.PermissionDenied;
import com.databricks.sdk.core.error.platform.ResourceConflict;
import com.databricks.sdk.service.catalog.AwsCredentials;
import com.databricks.sdk.service.catalog.AwsIamRole;
import com.databricks.sdk.service.catalog.AwsIamRoleRequest;
import com.databricks.sdk.service.catalog.CatalogInfo;
import com.databricks.sdk.service.catalog.CatalogIsolationMode;
import com.databricks.sdk.service.catalog.ColumnInfo;
import com.databricks.sdk.service.catalog.ColumnTypeName;
import com.databricks.sdk.service.catalog.CreateCatalog;
import com.databricks.sdk.service.catalog.CreateCredentialRequest;
import com.databricks.sdk.service.catalog.CreateEntityTagAssignmentRequest;
import com.databricks.sdk.service.catalog.CreateExternalLocation;
import com.databricks.sdk.service.catalog.CreateFunction;
import com.databricks.sdk.service.catalog.CreateFunctionRequest;
import com.databricks.sdk.service.catalog.CreateFunctionRoutineBody;
import com.databricks.sdk.service.catalog.CreateRegisteredModelRequest;
import com.databricks.sdk.service.catalog.CreateSchema;
import com.databricks.sdk.service.catalog.CreateStorageCredential;
import com.databricks.sdk.service.catalog.CreateTableRequest;
import com.databricks.sdk.service.catalog.CreateVolumeRequestContent;
import com.databricks.sdk.service.catalog.CredentialInfo;
import com.databricks.sdk.service.catalog.DataSourceFormat;
import com.databricks.sdk.service.catalog.DeleteCatalogRequest;
import com.databricks.sdk.service.catalog.EffectivePrivilege;
import com.databricks.sdk.service.catalog.EffectivePrivilegeAssignment;
import com.databricks.sdk.service.catalog.EntityTagAssignment;
import com.databricks.sdk.service.catalog.EntityTagAssignmentsAPI;
import com.databricks.sdk.service.catalog.ExternalLocationInfo;
import com.databricks.sdk.service.catalog.FunctionInfo;
import com.databricks.sdk.service.catalog.GenerateTemporaryPathCredentialRequest;
import com.databricks.sdk.service.catalog.GenerateTemporaryTableCredentialRequest;
import com.databricks.sdk.service.catalog.GetEffectiveRequest;
import com.databricks.sdk.service.catalog.GetGrantRequest;
import com.databricks.sdk.service.catalog.ListCatalogsRequest;
import com.databricks.sdk.service.catalog.ListCredentialsRequest;
import com.databricks.sdk.service.catalog.ListEffectivePrivilegeAssignmentsRequest;
import com.databricks.sdk.service.catalog.ListExternalLocationsRequest;
import com.databricks.sdk.service.catalog.ListMetastoresRequest;
import com.databricks.sdk.service.catalog.ListPrivilegeAssignmentsRequest;
import com.databricks.sdk.service.catalog.ListRegisteredModelsRequest;
import com.databricks.sdk.service.catalog.ListStorageCredentialsRequest;
import com.databricks.sdk.service.catalog.ListTablesRequest;
import com.databricks.sdk.service.catalog.ModelVersionInfo;
import com.databricks.sdk.service.catalog.PathOperation;
import com.databricks.sdk.service.catalog.PermissionsChange;
import com.databricks.sdk.service.catalog.Privilege;
import com.databricks.sdk.service.catalog.PrivilegeAssignment;
import com.databricks.sdk.service.catalog.RegisteredModelInfo;
import com.databricks.sdk.service.catalog.SecurableType;
import com.databricks.sdk.service.catalog.StorageCredentialInfo;
import com.databricks.sdk.service.catalog.TableInfo;
import com.databricks.sdk.service.catalog.TableOperation;
import com.databricks.sdk.service.catalog.TableType;
import com.databricks.sdk.service.catalog.UpdateCatalog;
import com.databricks.sdk.service.catalog.UpdateEntityTagAssignmentRequest;
import com.databricks.sdk.service.catalog.UpdateExternalLocation;
import com.databricks.sdk.service.catalog.UpdateModelVersionRequest;
import com.databricks.sdk.service.catalog.UpdatePermissions;
import com.databricks.sdk.service.catalog.UpdateSchema;
import com.databricks.sdk.service.catalog.UpdateStorageCredential;
import com.databricks.sdk.service.catalog.UpdateTableRequest;
import com.databricks.sdk.service.catalog.UpdateVolumeRequestContent;
import com.databricks.sdk.service.catalog.VolumeInfo;
import com.databricks.sdk.service.catalog.VolumeType;
import com.databricks.sdk.service.iam.ComplexValue;
import com.databricks.sdk.service.iam.Group;
import com.databricks.sdk.service.iam.ListServicePrincipalsRequest;
import com.databricks.sdk.service.iam.ListUsersRequest;
import com.databricks.sdk.service.iam.MeRequest;
import com.databricks.sdk.service.iam.PartialUpdate;
import com.databricks.sdk.service.iam.Patch;
import com.databricks.sdk.service.iam.PatchOp;
import com.databricks.sdk.service.iam.ServicePrincipal;
import com.databricks.sdk.service.iam.User;
import io.keydesk.rig.Api;
import io.keydesk.rig.Installation;
import io.keydesk.rig.Site;
import io.keydesk.rig.Warehouse;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Databricks' real SDK for Java. */
@Tag("soak")
class DatabricksJavaIT {
    private static final String ROLE = "arn:aws:iam::123456789012:role/lake";

    private final Installation.Workshop shop = Installation.Workshop.open();
    private final WorkspaceClient admin = client(Installation.site().admin());
    private final WorkspaceClient user = client(shop.user());
    private final String catalog = shop.catalog();
    private final String schema = shop.schema();

    private static WorkspaceClient client(Api caller) {
        return new WorkspaceClient(
                new DatabricksConfig().setHost(caller.url()).setAuthType("pat").setToken(caller.token()));
    }

    private WorkspaceClient service(String clientId, String secret) {
        return new WorkspaceClient(new DatabricksConfig()
                .setHost(shop.user().url())
                .setAuthType("oauth-m2m")
                .setClientId(clientId)
                .setClientSecret(secret));
    }

    private TableInfo createTable(String name) {
        return user.tables()
                .create(new CreateTableRequest()
                        .setCatalogName(catalog)
                        .setSchemaName("taxi")
                        .setName(name)
                        .setTableType(TableType.EXTERNAL)
                        .setDataSourceFormat(DataSourceFormat.PARQUET)
                        .setStorageLocation(shop.folder(name))
                        .setColumns(List.of(new ColumnInfo()
                                .setName("id")
                                .setTypeText("int")
                                .setTypeName(ColumnTypeName.INT)
                                .setPosition(0L))));
    }

    private Collection<PrivilegeAssignment> change(String type, String name, PermissionsChange change) {
        return admin.grants()
                .update(new UpdatePermissions()
                        .setSecurableType(type)
                        .setFullName(name)
                        .setChanges(List.of(change)))
                .getPrivilegeAssignments();
    }

    private static PermissionsChange adding(String principal, Privilege... privileges) {
        return new PermissionsChange().setPrincipal(principal).setAdd(List.of(privileges));
    }

    @Test
    void catalogsSchemasAndTheMetastore() {
        String name = Site.unique("sales");
        CatalogInfo made =
                admin.catalogs().create(new CreateCatalog().setName(name).setProperties(Map.of("k", "v")));
        assertThat(made.getFullName()).isEqualTo(name);
        assertThat(admin.catalogs().list(new ListCatalogsRequest().setMaxResults(1L)))
                .contains(made);
        assertThat(admin.catalogs()
                        .update(new UpdateCatalog().setName(name).setComment("c"))
                        .getComment())
                .isEqualTo("c");
        admin.schemas().create(new CreateSchema().setCatalogName(name).setName("a"));
        admin.schemas().create(new CreateSchema().setCatalogName(name).setName("b"));
        admin.schemas().update(new UpdateSchema().setFullName(name + ".a").setNewName("c"));
        admin.schemas().delete(name + ".b");
        assertThat(admin.schemas().list(name)).containsExactly(admin.schemas().get(name + ".c"));

        assertThatThrownBy(() -> admin.catalogs().delete(name))
                .isInstanceOf(BadRequest.class)
                .hasMessageContaining("not empty");
        admin.catalogs().delete(new DeleteCatalogRequest().setName(name).setForce(true));
        assertThatThrownBy(() -> admin.catalogs().get(name))
                .isInstanceOf(NotFound.class)
                .hasMessageContaining(name);

        String metastoreId = user.metastores().current().getMetastoreId();
        assertThat(metastoreId)
                .isEqualTo(made.getMetastoreId())
                .isEqualTo(user.metastores().summary().getMetastoreId());
        assertThat(user.metastores().list(new ListMetastoresRequest()))
                .containsExactly(user.metastores().get(metastoreId));
    }

    @Test
    void tablesAndTheirKeys() {
        TableInfo table = createTable("a");
        Warehouse.of(shop.user(), schema).create("b").ok();
        assertThat(user.tables().get(schema + ".a")).isEqualTo(table);
        assertThat(user.tables()
                        .list(new ListTablesRequest()
                                .setCatalogName(catalog)
                                .setSchemaName("taxi")
                                .setMaxResults(1L)))
                .extracting(TableInfo::getFullName, TableInfo::getDataSourceFormat)
                .containsExactly(
                        tuple(schema + ".a", DataSourceFormat.PARQUET), tuple(schema + ".b", DataSourceFormat.ICEBERG));
        assertThat(user.tables().listSummaries(catalog)).hasSize(2);

        AwsCredentials key = user.temporaryTableCredentials()
                .generateTemporaryTableCredentials(new GenerateTemporaryTableCredentialRequest()
                        .setTableId(table.getTableId())
                        .setOperation(TableOperation.READ))
                .getAwsTempCredentials();
        assertThat(key.getAccessKeyId()).isIn(shop.user().keysFor(table.getFullName()));
        assertThat(key.getSessionToken()).isNotEmpty();
        assertThat(user.temporaryPathCredentials()
                        .generateTemporaryPathCredentials(new GenerateTemporaryPathCredentialRequest()
                                .setUrl(shop.folder("new"))
                                .setOperation(PathOperation.PATH_CREATE_TABLE))
                        .getUrl())
                .isEqualTo(shop.folder("new"));

        user.tables()
                .update(new UpdateTableRequest()
                        .setFullName(table.getFullName())
                        .setOwner("account users"));
        assertThat(user.tables().get(table.getFullName()).getOwner()).isEqualTo("account users");
        user.tables().delete(table.getFullName());
        assertThat(user.tables().exists(table.getFullName()).getTableExists()).isFalse();
    }

    @Test
    void volumesFunctionsAndModels() {
        String name = schema + ".x";
        VolumeInfo volume = user.volumes()
                .create(new CreateVolumeRequestContent()
                        .setCatalogName(catalog)
                        .setSchemaName("taxi")
                        .setName("x")
                        .setVolumeType(VolumeType.MANAGED));
        assertThat(user.volumes().list(catalog, "taxi")).containsExactly(volume);
        assertThat(user.volumes().read(name)).isEqualTo(volume);
        assertThat(user.volumes()
                        .update(new UpdateVolumeRequestContent().setName(name).setComment("c"))
                        .getComment())
                .isEqualTo("c");
        user.volumes().delete(name);

        FunctionInfo function = user.functions()
                .create(new CreateFunctionRequest()
                        .setFunctionInfo(new CreateFunction()
                                .setCatalogName(catalog)
                                .setSchemaName("taxi")
                                .setName("x")
                                .setDataType(ColumnTypeName.INT)
                                .setFullDataType("int")
                                .setRoutineBody(CreateFunctionRoutineBody.SQL)
                                .setRoutineDefinition("1")));
        assertThat(user.functions().list(catalog, "taxi")).containsExactly(function);
        assertThat(user.functions().get(name)).isEqualTo(function);
        user.functions().delete(name);

        RegisteredModelInfo model = user.registeredModels()
                .create(new CreateRegisteredModelRequest()
                        .setCatalogName(catalog)
                        .setSchemaName("taxi")
                        .setName("x"));
        assertThat(user.registeredModels().list(new ListRegisteredModelsRequest()))
                .containsExactly(model);
        shop.user().addVersion(name).ok();
        shop.user().addVersion(name).ok();
        user.modelVersions()
                .update(new UpdateModelVersionRequest()
                        .setFullName(name)
                        .setVersion(1L)
                        .setComment("first"));
        user.modelVersions().delete(name, 2);
        assertThat(user.modelVersions().list(name))
                .extracting(ModelVersionInfo::getComment)
                .containsExactly("first");
        assertThat(change("function", name, adding("account users", Privilege.EXECUTE)))
                .hasSize(1);
        user.registeredModels().delete(name);
        assertThatThrownBy(() -> user.registeredModels().get(name)).isInstanceOf(NotFound.class);
    }

    @Test
    void credentialsAndLocations() {
        String old = Site.unique("old");
        String other = Site.unique("other");
        StorageCredentialInfo made = admin.storageCredentials()
                .create(new CreateStorageCredential()
                        .setName(old)
                        .setAwsIamRole(new AwsIamRoleRequest().setRoleArn(ROLE)));
        assertThat(admin.storageCredentials().list(new ListStorageCredentialsRequest()))
                .contains(made);
        assertThat(admin.storageCredentials()
                        .update(new UpdateStorageCredential().setName(old).setReadOnly(true))
                        .getReadOnly())
                .isTrue();
        CredentialInfo second = admin.credentials()
                .createCredential(
                        new CreateCredentialRequest().setName(other).setAwsIamRole(new AwsIamRole().setRoleArn(ROLE)));
        assertThat(admin.credentials().listCredentials(new ListCredentialsRequest()))
                .contains(second);

        ExternalLocationInfo location = admin.externalLocations()
                .create(new CreateExternalLocation()
                        .setName(old)
                        .setUrl("s3://lake/" + old)
                        .setCredentialName(old));
        assertThat(admin.externalLocations().list(new ListExternalLocationsRequest()))
                .contains(location);
        admin.externalLocations()
                .update(new UpdateExternalLocation().setName(old).setCredentialName(other));
        admin.storageCredentials().delete(old);
        admin.externalLocations().delete(old);
        admin.credentials().deleteCredential(other);
        assertThatThrownBy(() -> admin.storageCredentials().get(other)).isInstanceOf(NotFound.class);
    }

    @Test
    void grantsAndEffectiveGrants() {
        String table = createTable("t").getFullName();
        String reader = Installation.site().newUser().name();
        assertThat(change("catalog", catalog, adding(reader, Privilege.ALL_PRIVILEGES, Privilege.EXTERNAL_USE_SCHEMA)))
                .flatExtracting(PrivilegeAssignment::getPrivileges)
                .containsExactlyInAnyOrder(Privilege.ALL_PRIVILEGES, Privilege.EXTERNAL_USE_SCHEMA);

        assertThat(admin.grants()
                        .getEffective(new GetEffectiveRequest()
                                .setSecurableType("table")
                                .setFullName(table)
                                .setPrincipal(reader))
                        .getPrivilegeAssignments())
                .flatExtracting(EffectivePrivilegeAssignment::getPrivileges)
                .extracting(EffectivePrivilege::getPrivilege, EffectivePrivilege::getInheritedFromType)
                .containsExactly(tuple(Privilege.ALL_PRIVILEGES, SecurableType.CATALOG));
        assertThat(admin.grants()
                        .list(new ListPrivilegeAssignmentsRequest()
                                .setSecurableType("catalog")
                                .setFullName(catalog)
                                .setPageSize(1L)))
                .extracting(PrivilegeAssignment::getPrincipal)
                .containsExactlyInAnyOrder(reader, shop.user().name());
        assertThat(admin.grants()
                        .listEffective(new ListEffectivePrivilegeAssignmentsRequest()
                                .setSecurableType("table")
                                .setFullName(table)
                                .setPrincipal(reader)))
                .flatExtracting(EffectivePrivilegeAssignment::getPrivileges)
                .extracting(EffectivePrivilege::getPrivilege)
                .containsExactly(Privilege.ALL_PRIVILEGES);
        assertThat(change(
                        "metastore",
                        admin.metastores().current().getMetastoreId(),
                        adding(reader, Privilege.CREATE_CATALOG)))
                .hasSize(1);
        Installation.site()
                .admin()
                .change("metastore", "metastore", Installation.site().signIn(reader), "add", List.of("READ AUDIT"))
                .ok();
        assertThat(admin.grants()
                        .get(new GetGrantRequest()
                                .setSecurableType("metastore")
                                .setFullName("metastore")
                                .setPrincipal(reader))
                        .getPrivilegeAssignments())
                .flatExtracting(PrivilegeAssignment::getPrivileges)
                .as("the SDK has no name for READ AUDIT")
                .containsExactly(Privilege.CREATE_CATALOG, null);
        assertThat(change(
                        "catalog",
                        catalog,
                        new PermissionsChange().setPrincipal(reader).setRemove(List.of(Privilege.ALL_PRIVILEGES))))
                .isEmpty();
    }

    @Test
    void usersAndGroups() {
        String address = Site.unique("ana") + "@example.com";
        User ana = admin.users().create(new User().setUserName(address).setDisplayName("Ana"));
        assertThat(admin.users().list(new ListUsersRequest().setFilter("userName eq " + address)))
                .containsExactly(ana);
        assertThat(admin.users().list(new ListUsersRequest().setCount(2L))).contains(ana);
        assertThatThrownBy(() -> admin.users().create(new User().setUserName(address)))
                .isInstanceOf(ResourceConflict.class)
                .hasMessageContaining(address);

        Group team = admin.groups().create(new Group().setDisplayName(Site.unique("team")));
        admin.groups()
                .patch(new PartialUpdate()
                        .setId(team.getId())
                        .setOperations(List.of(new Patch()
                                .setOp(PatchOp.ADD)
                                .setPath("members")
                                .setValue(List.of(Map.of("value", ana.getId()))))));
        assertThat(admin.groups().get(team.getId()).getMembers())
                .extracting(ComplexValue::getRef)
                .containsExactly("Users/" + ana.getId());
        admin.users().update(admin.users().get(ana.getId()).setActive(false));
        assertThat(admin.users().get(ana.getId()).getActive()).isFalse();

        admin.groups().delete(team.getId());
        admin.users().delete(ana.getId());
        assertThatThrownBy(() -> admin.users().get(ana.getId())).isInstanceOf(NotFound.class);
        assertThat(user.currentUser().me(new MeRequest()).getUserName())
                .isEqualTo(shop.user().name());
    }

    @Test
    void aServiceSignsInWithOAuthAndIsNamedByItsClientId() {
        ServicePrincipal made =
                admin.servicePrincipals().create(new ServicePrincipal().setDisplayName(Site.unique("etl")));
        String clientId = made.getApplicationId();
        assertThat(admin.servicePrincipals().list(new ListServicePrincipalsRequest()))
                .contains(made);
        WorkspaceClient service = service(
                clientId,
                Installation.site()
                        .admin()
                        .post(Api.OWN + "/service-principals/" + clientId + "/rotate", Api.json())
                        .ok()
                        .required("client_secret")
                        .asString());

        assertThat(service.currentUser().me(new MeRequest()).getUserName()).isEqualTo(clientId);
        assertThatThrownBy(() -> service.catalogs().get(catalog))
                .isInstanceOf(PermissionDenied.class)
                .hasMessageContaining("USE CATALOG");
        assertThat(change("catalog", catalog, adding(clientId, Privilege.USE_CATALOG)))
                .extracting(PrivilegeAssignment::getPrincipal)
                .containsExactly(clientId);
        admin.schemas().update(new UpdateSchema().setFullName(schema).setOwner(clientId));
        assertThat(service.schemas().get(schema).getOwner()).isEqualTo(clientId);

        assertThatThrownBy(() -> service(clientId, "wrong").currentUser().me(new MeRequest()))
                .hasStackTraceContaining("invalid_client");
        admin.servicePrincipals().delete(made.getId());
        assertThatThrownBy(() -> service.currentUser().me(new MeRequest())).hasMessageContaining("revoked");
    }

    @Test
    void whatIsNotSupportedSaysSo() {
        assertThatThrownBy(() -> admin.warehouses().get("1"))
                .isInstanceOf(BadRequest.class)
                .hasMessageContaining("runs no SQL");
        assertThatThrownBy(() -> admin.catalogs()
                        .update(new UpdateCatalog().setName(catalog).setIsolationMode(CatalogIsolationMode.ISOLATED)))
                .isInstanceOf(InvalidParameterValue.class)
                .hasMessageContaining("isolation_mode");
        assertThatThrownBy(
                        () -> change("catalog", catalog, adding("account users", Privilege.CREATE_MATERIALIZED_VIEW)))
                .isInstanceOf(InvalidParameterValue.class)
                .hasMessageContaining("CREATE_MATERIALIZED_VIEW");
        assertThatThrownBy(() -> admin.groups()
                        .create(new Group()
                                .setDisplayName("g")
                                .setRoles(List.of(new ComplexValue().setValue("admin")))))
                .isInstanceOf(BadRequest.class)
                .hasMessageContaining("roles");
    }

    @Test
    void tagsAreCreatedListedUpdatedAndDeleted() {
        String column = createTable("t").getFullName() + ".id";
        EntityTagAssignmentsAPI tags = user.entityTagAssignments();
        EntityTagAssignment tag = new EntityTagAssignment()
                .setEntityType("columns")
                .setEntityName(column)
                .setTagKey("pii")
                .setTagValue("a b");
        assertThat(tags.create(new CreateEntityTagAssignmentRequest().setTagAssignment(tag))
                        .getUpdatedBy())
                .isEqualTo(shop.user().name());
        tags.update(new UpdateEntityTagAssignmentRequest()
                .setEntityType("columns")
                .setEntityName(column)
                .setTagKey("pii")
                .setUpdateMask("tag_value")
                .setTagAssignment(tag.setTagValue("c")));
        assertThat(tags.list("columns", column))
                .map(EntityTagAssignment::getTagValue)
                .containsExactly("c");
        tags.delete("columns", column, "pii");
        assertThatThrownBy(() -> tags.get("columns", column, "pii")).isInstanceOf(NotFound.class);
    }
}
