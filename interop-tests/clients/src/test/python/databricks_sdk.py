"""Drives Databricks' SDK against a catalog: databricks_sdk.py CHECK, where CHECK is the name of a function below."""

import contextlib
import os
import sys
import uuid

import boto3
import botocore.exceptions
from databricks.sdk import WorkspaceClient, errors
from databricks.sdk.config import Config
from databricks.sdk.service import catalog as uc
from databricks.sdk.service import iam

P = uc.Privilege
admin = WorkspaceClient(token=os.environ["ADMIN_TOKEN"])
user = WorkspaceClient(token=os.environ["USER_TOKEN"])
SCHEMA, ZONE = os.environ["SCHEMA"], os.environ["ZONE"]
CATALOG = SCHEMA.split(".")[0]
ROLE = "arn:aws:iam::123456789012:role/lake"


def unique(stem):
    return f"{stem}_{uuid.uuid4().hex[:8]}"


@contextlib.contextmanager
def refused(error, words):
    try:
        yield
    except error as raised:
        assert words in str(raised), raised
    else:
        raise AssertionError(f"Wanted {error.__name__}: {words}")


def change(kind, name, principal, **privileges):
    return admin.grants.update(kind, name, changes=[uc.PermissionsChange(principal=principal, **privileges)])


def held(answer):
    return {one.principal: set(one.privileges) for one in answer.privilege_assignments}


def create_table(name, **column):
    return user.tables.create(
        name,
        CATALOG,
        "taxi",
        uc.TableType.EXTERNAL,
        uc.DataSourceFormat.PARQUET,
        f"s3://lake/{ZONE}/{name}",
        columns=[uc.ColumnInfo(name="id", type_text="int", type_name=uc.ColumnTypeName.INT, position=0, **column)],
        properties={"k": "v"},
    )


def store(credentials):
    key = credentials.aws_temp_credentials
    assert key.access_point is None and credentials.expiration_time > 0
    return boto3.client(
        "s3",
        endpoint_url=os.environ["STORE_URL"],
        region_name="us-east-1",
        aws_access_key_id=key.access_key_id,
        aws_secret_access_key=key.secret_access_key,
        aws_session_token=key.session_token,
    )


def containers():
    name = unique("sales")
    made = admin.catalogs.create(name, comment="c", properties={"k": "v"}, storage_root=f"s3://lake/{ZONE}/{name}")
    assert (made.full_name, made.catalog_type) == (name, uc.CatalogType.MANAGED_CATALOG)
    assert made.owner == admin.current_user.me().user_name
    assert made in list(admin.catalogs.list(max_results=1))
    renamed = admin.catalogs.update(name, new_name=name + "2", isolation_mode=uc.CatalogIsolationMode.OPEN).name
    assert admin.catalogs.get(renamed).properties == {"k": "v"}

    for schema in "abc":
        admin.schemas.create(schema, renamed, comment=schema)
    assert admin.schemas.update(f"{renamed}.a", comment="first").comment == "first"
    admin.schemas.delete(f"{renamed}.b")
    assert [one.full_name for one in admin.schemas.list(renamed, max_results=1)] == [f"{renamed}.a", f"{renamed}.c"]

    with refused(errors.BadRequest, "not empty"):
        admin.catalogs.delete(renamed)
    admin.catalogs.delete(renamed, force=True)
    with refused(errors.NotFound, renamed):
        admin.catalogs.get(renamed)


def tables():
    made = create_table("a")
    create_table("b")
    assert (made.full_name, made.columns[0].type_name) == (f"{SCHEMA}.a", uc.ColumnTypeName.INT)
    assert user.tables.get(made.full_name) == made
    assert [one.name for one in user.tables.list(CATALOG, "taxi", max_results=1)] == ["a", "b"]
    assert not next(user.tables.list(CATALOG, "taxi", omit_columns=True)).columns
    [summary] = user.tables.list_summaries(CATALOG, table_name_pattern="b", include_manifest_capabilities=True)
    assert summary.full_name == f"{SCHEMA}.b"
    assert "HAS_DIRECT_EXTERNAL_ENGINE_READ_SUPPORT" in summary.securable_kind_manifest.capabilities

    user.tables.update(f"{SCHEMA}.b", owner="account users")
    assert user.tables.get(f"{SCHEMA}.b").owner == "account users"
    user.tables.delete(made.full_name)
    assert [user.tables.exists(f"{SCHEMA}.{name}").table_exists for name in "ab"] == [False, True]


def volumes_and_functions():
    volume = user.volumes.create(CATALOG, "taxi", "files", uc.VolumeType.MANAGED)
    assert list(user.volumes.list(CATALOG, "taxi")) == [user.volumes.read(volume.full_name)] == [volume]
    user.volumes.delete(user.volumes.update(volume.full_name, new_name="papers").full_name)
    assert not list(user.volumes.list(CATALOG, "taxi"))

    parameter = uc.FunctionParameterInfo(name="x", type_text="int", type_name=uc.ColumnTypeName.INT, position=0)
    function = user.functions.create(
        uc.CreateFunction(
            name="twice",
            catalog_name=CATALOG,
            schema_name="taxi",
            input_params=uc.FunctionParameterInfos([parameter]),
            data_type=uc.ColumnTypeName.INT,
            full_data_type="int",
            routine_body=uc.CreateFunctionRoutineBody.SQL,
            routine_definition="2 * x",
            parameter_style=uc.CreateFunctionParameterStyle.S,
            is_deterministic=True,
            sql_data_access=uc.CreateFunctionSqlDataAccess.CONTAINS_SQL,
            is_null_call=False,
            security_type=uc.CreateFunctionSecurityType.DEFINER,
            specific_name="twice",
        )
    )
    assert function.input_params.parameters[0].name == "x"
    assert list(user.functions.list(CATALOG, "taxi")) == [user.functions.get(f"{SCHEMA}.twice")] == [function]
    assert user.functions.update(function.full_name, owner="account users").owner == "account users"
    user.functions.delete(function.full_name)
    assert not list(user.functions.list(CATALOG, "taxi"))


def models():
    name = user.registered_models.create(catalog_name=CATALOG, schema_name="taxi", name="fares").full_name
    # The SDK has no call that makes a version, since MLflow does that.
    version = {"catalog_name": CATALOG, "schema_name": "taxi", "model_name": "fares", "source": "runs:/1"}
    for _ in range(3):
        user.api_client.do("POST", "/api/2.1/unity-catalog/models/versions", body=version)
    assert user.registered_models.update(name, comment="c").comment == "c"
    assert list(user.registered_models.list()) == [user.registered_models.get(name, include_aliases=True)]
    assert user.model_versions.update(name, 1, comment="first").comment == "first"
    assert user.model_versions.get(name, 1).status == uc.ModelVersionInfoStatus.PENDING_REGISTRATION
    user.model_versions.delete(name, 2)
    assert sorted(one.version for one in user.model_versions.list(name, max_results=1)) == [1, 3]

    change("function", name, "account users", add=[P.EXECUTE])
    assert held(admin.grants.get("function", name)) == {"account users": {P.EXECUTE}}
    with refused(errors.BadRequest, "no aliases"):
        user.registered_models.set_alias(name, "best", 1)
    user.registered_models.delete(name)
    assert not list(user.registered_models.list(catalog_name=CATALOG, schema_name="taxi"))


def grants():
    table = create_table("t").full_name
    team = admin.groups.create(display_name=unique("team")).display_name
    assert held(change("catalog", CATALOG, team, add=[P.ALL_PRIVILEGES])) == {team: {P.ALL_PRIVILEGES}}
    change(uc.SecurableType.SCHEMA.value, SCHEMA, team, add=[P.USE_SCHEMA, P.EXTERNAL_USE_SCHEMA])
    change("table", table, team, add=[P.SELECT])
    assert held(admin.grants.get("schema", SCHEMA, principal=team)) == {team: {P.USE_SCHEMA, P.EXTERNAL_USE_SCHEMA}}

    [effective] = admin.grants.get_effective("table", table, principal=team).privilege_assignments
    assert {(one.privilege, one.inherited_from_type, one.inherited_from_name) for one in effective.privileges} == {
        (P.ALL_PRIVILEGES, uc.SecurableType.CATALOG, CATALOG),
        (P.SELECT, None, None),
    }

    with refused(errors.InvalidParameterValue, "would not stop the keys"):
        change("schema", SCHEMA, team, remove=[P.EXTERNAL_USE_SCHEMA])
    assert held(change("schema", SCHEMA, team, remove=[P.USE_SCHEMA, P.EXTERNAL_USE_SCHEMA])) == {}

    # Each of the SDK's privileges is either refused by name, or read back.
    accepted = set()
    for kind, name in [
        ("metastore", admin.metastores.current().metastore_id),
        ("catalog", CATALOG),
        ("external_location", ZONE),
        ("storage_credential", ZONE),
    ]:
        for privilege in P:
            try:
                assert privilege in held(change(kind, name, team, add=[privilege]))[team], privilege
                accepted.add(privilege)
            except errors.InvalidParameterValue as refusal:
                assert privilege.value in str(refusal).replace(" ", "_"), refusal
    assert len(accepted) == 25, accepted


def storage():
    old, new = unique("old"), unique("new")
    made = admin.storage_credentials.create(old, aws_iam_role=uc.AwsIamRoleRequest(ROLE), skip_validation=True)
    assert made.aws_iam_role.role_arn == ROLE and made.aws_iam_role.external_id
    assert made in list(admin.storage_credentials.list(max_results=1))
    assert admin.storage_credentials.update(old, read_only=True).read_only
    assert admin.credentials.get_credential(old).id == admin.storage_credentials.get(old).id == made.id

    admin.credentials.create_credential(new, aws_iam_role=uc.AwsIamRole(role_arn=ROLE))
    assert admin.credentials.update_credential(new, comment="c").purpose == uc.CredentialPurpose.STORAGE
    assert new in [one.name for one in admin.credentials.list_credentials(purpose=uc.CredentialPurpose.STORAGE)]

    location = admin.external_locations.create(old, f"s3://lake/{old}", old, comment="c")
    assert location in list(admin.external_locations.list())
    with refused(errors.BadRequest, "still used"):
        admin.storage_credentials.delete(old)
    admin.external_locations.update(old, credential_name=new)
    assert admin.external_locations.get(old).credential_name == new
    admin.storage_credentials.delete(old)
    admin.external_locations.delete(old)
    admin.credentials.delete_credential(new)
    with refused(errors.ResourceDoesNotExist, new):
        admin.storage_credentials.get(new)


def validation():
    sound = admin.storage_credentials.validate(storage_credential_name=ZONE, external_location_name=ZONE)
    assert sound.is_dir and {one.result.value for one in sound.results} == {"PASS"}, sound
    assert [one.operation.value for one in sound.results if one.operation] == ["WRITE", "READ", "LIST", "DELETE"]

    missing = admin.credentials.validate_credential(credential_name=ZONE, url="s3://missing/folder", read_only=True)
    assert any(
        one.result == uc.ValidateCredentialResult.FAIL and "bucket missing" in one.message for one in missing.results
    ), missing
    with refused(errors.PermissionDenied, "MANAGE"):
        user.storage_credentials.validate(external_location_name=ZONE)


def keys():
    table_id = create_table("t").table_id
    generate = user.temporary_table_credentials.generate_temporary_table_credentials
    writer = store(generate(table_id=table_id, operation=uc.TableOperation.READ_WRITE))
    reader = store(generate(table_id=table_id, operation=uc.TableOperation.READ))
    writer.put_object(Bucket="lake", Key=f"{ZONE}/t/file", Body=b"rows")
    assert reader.get_object(Bucket="lake", Key=f"{ZONE}/t/file")["Body"].read() == b"rows"
    with refused(botocore.exceptions.ClientError, "AccessDenied"):
        reader.put_object(Bucket="lake", Key=f"{ZONE}/t/other", Body=b"")

    for_path = user.temporary_path_credentials.generate_temporary_path_credentials
    url = f"s3://lake/{ZONE}/raw"
    with refused(errors.PermissionDenied, "READ FILES"):
        for_path(url, uc.PathOperation.PATH_READ_WRITE)
    change("external_location", ZONE, user.current_user.me().user_name, add=[P.READ_FILES, P.WRITE_FILES])
    store(for_path(url, uc.PathOperation.PATH_READ_WRITE)).put_object(Bucket="lake", Key=f"{ZONE}/raw/file", Body=b"")
    with refused(errors.InvalidParameterValue, "dry_run"):
        for_path(url, uc.PathOperation.PATH_READ, dry_run=True)


def metastore():
    assignment = user.metastores.current()
    summary = user.metastores.summary()
    assert summary.external_access_enabled and summary.name == "metastore"
    assert assignment.workspace_id == user.get_workspace_id()
    assert list(user.metastores.list()) == [user.metastores.get(assignment.metastore_id)]
    assert assignment.metastore_id == summary.metastore_id == user.catalogs.get(CATALOG).metastore_id


def users_and_groups():
    address = unique("ana") + "@example.com"
    ana = admin.users.create(user_name=address, display_name="Ana", name=iam.Name(given_name="Ana"))
    assert (ana.active, ana.name.given_name) == (True, "Ana")
    assert list(admin.users.list(filter=f"userName eq {address}")) == [ana]
    assert ana.id in [one.id for one in admin.users.list(count=2, attributes="id,userName")]
    with refused(errors.ResourceConflict, "already exists"):
        admin.users.create(user_name=address)

    me = user.current_user.me()
    team = admin.groups.create(display_name=unique("team"), members=[iam.ComplexValue(value=ana.id)])
    admin.groups.patch(
        team.id,
        operations=[iam.Patch(op=iam.PatchOp.ADD, value={"members": [{"value": me.id}]})],
        schemas=[iam.PatchSchema.URN_IETF_PARAMS_SCIM_API_MESSAGES_2_0_PATCH_OP],
    )
    assert {one.ref for one in admin.groups.get(team.id).members} == {f"Users/{ana.id}", f"Users/{me.id}"}
    assert team.display_name in [one.display for one in user.current_user.me().groups]
    admin.groups.patch(team.id, operations=[iam.Patch(op=iam.PatchOp.REMOVE, path=f'members[value eq "{me.id}"]')])
    admin.groups.update(team.id, display_name=team.display_name + "2")
    [listed] = admin.groups.list(filter=f"displayName eq '{team.display_name}2'")
    assert [one.value for one in listed.members] == [ana.id]

    admin.users.update(ana.id, user_name=address, display_name="Anna", groups=admin.users.get(ana.id).groups)
    admin.users.patch(ana.id, operations=[iam.Patch(op=iam.PatchOp.REPLACE, path="active", value="false")])
    ana = admin.users.get(ana.id)
    assert (ana.display_name, ana.active) == ("Anna", False)
    with refused(errors.PermissionDenied, "not an admin"):
        list(user.users.list())
    admin.groups.delete(team.id)
    admin.users.delete(ana.id)
    with refused(errors.NotFound, ana.id):
        admin.users.get(ana.id)


def services():
    made = admin.service_principals.create(display_name=unique("etl"))
    client_id = made.application_id
    assert list(admin.service_principals.list(filter=f"applicationId eq {client_id}")) == [made]
    with refused(errors.BadRequest, "keydesk services rotate"):
        admin.service_principal_secrets_proxy.create(made.id)
    secret = admin.api_client.do("POST", f"/api/keydesk/v1/service-principals/{client_id}/rotate")["client_secret"]

    service = WorkspaceClient(client_id=client_id, client_secret=secret)
    assert (service.config.auth_type, service.current_user.me().user_name) == ("oauth-m2m", client_id)
    with refused(errors.PermissionDenied, "USE CATALOG"):
        service.catalogs.get(CATALOG)
    change("catalog", CATALOG, client_id, add=[P.USE_CATALOG])
    assert held(service.grants.get("catalog", CATALOG)) == {client_id: {P.USE_CATALOG}}
    assert admin.schemas.update(SCHEMA, owner=client_id).owner == client_id
    admin.service_principals.update(made.id, display_name=made.display_name + "2", application_id=client_id)
    assert service.schemas.update(SCHEMA, comment="mine").owner == client_id

    with refused(ValueError, "invalid_client"):
        WorkspaceClient(auth_type="oauth-m2m", client_id=client_id, client_secret="wrong").current_user.me()
    with refused(errors.BadRequest, "leaves out False"):
        admin.service_principals.patch(made.id, operations=[iam.Patch(iam.PatchOp.REPLACE, "active", False)])
    admin.service_principals.patch(made.id, operations=[iam.Patch(iam.PatchOp.REPLACE, "active", "false")])
    assert not admin.service_principals.get(made.id).active
    with refused(errors.Unauthenticated, "revoked"):
        service.current_user.me()
    admin.service_principals.delete(made.id)

    federated = WorkspaceClient(config=Config(auth_type="env-oidc", oidc_token_env="USER_TOKEN"))
    assert federated.current_user.me().id == user.current_user.me().id


def refusals():
    # A retry would end in a TimeoutError, which none of these catches.
    for words, call in {
        "runs no SQL": lambda: list(admin.warehouses.list()),
        "serves no files": lambda: list(admin.files.list_directory_contents("/Volumes/a/b/c")),
        "no foreign or shared": lambda: list(admin.connections.list()),
        "one metastore": lambda: admin.metastores.create("second"),
        "no workspaces": lambda: admin.workspace_bindings.get(CATALOG),
        "personal access tokens": lambda: admin.tokens.create(),
        "isolation_mode": lambda: admin.catalogs.update(CATALOG, isolation_mode=uc.CatalogIsolationMode.ISOLATED),
        "connection_name": lambda: admin.catalogs.create(unique("c"), connection_name="postgres"),
        "mask": lambda: create_table("masked", mask=uc.ColumnMask(function_name="a.b.c")),
        "entitlements": lambda: admin.groups.create(display_name="g", entitlements=[iam.ComplexValue(value="sql")]),
        "purpose": lambda: list(admin.credentials.list_credentials(purpose=uc.CredentialPurpose.SERVICE)),
    }.items():
        with refused(errors.BadRequest, words):
            call()


globals()[sys.argv[1]]()
print("passed", sys.argv[1])
