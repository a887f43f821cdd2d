package io.keydesk.authz;

import static io.keydesk.authz.Operation.ADD_ADMIN;
import static io.keydesk.authz.Operation.ADMINISTER;
import static io.keydesk.authz.Operation.APPLY_RECONCILIATION;
import static io.keydesk.authz.Operation.BIND_IDENTITY;
import static io.keydesk.authz.Operation.CHANGE_GRANTS;
import static io.keydesk.authz.Operation.CHANGE_OWNER;
import static io.keydesk.authz.Operation.CHECK_HEALTH;
import static io.keydesk.authz.Operation.CHECK_PRODUCT;
import static io.keydesk.authz.Operation.CHECK_STORAGE;
import static io.keydesk.authz.Operation.CLAIM_GROUPS;
import static io.keydesk.authz.Operation.CLAIM_PRODUCT;
import static io.keydesk.authz.Operation.COMMIT;
import static io.keydesk.authz.Operation.CREATE_CATALOG;
import static io.keydesk.authz.Operation.CREATE_CREDENTIAL;
import static io.keydesk.authz.Operation.CREATE_EXTERNAL_LOCATION;
import static io.keydesk.authz.Operation.CREATE_FUNCTION;
import static io.keydesk.authz.Operation.CREATE_GROUP;
import static io.keydesk.authz.Operation.CREATE_MODEL;
import static io.keydesk.authz.Operation.CREATE_MODEL_VERSION;
import static io.keydesk.authz.Operation.CREATE_SCHEMA;
import static io.keydesk.authz.Operation.CREATE_SERVICE;
import static io.keydesk.authz.Operation.CREATE_STAGING_TABLE;
import static io.keydesk.authz.Operation.CREATE_TABLE;
import static io.keydesk.authz.Operation.CREATE_USER;
import static io.keydesk.authz.Operation.CREATE_VOLUME;
import static io.keydesk.authz.Operation.DELETE_GROUP;
import static io.keydesk.authz.Operation.DELETE_SERVICE;
import static io.keydesk.authz.Operation.DELETE_USER;
import static io.keydesk.authz.Operation.DROP;
import static io.keydesk.authz.Operation.DROP_MODEL_VERSION;
import static io.keydesk.authz.Operation.EXPIRE_STAGING_TABLE;
import static io.keydesk.authz.Operation.FINALIZE_MODEL_VERSION;
import static io.keydesk.authz.Operation.FINISH_PURGE;
import static io.keydesk.authz.Operation.FINISH_STAGING;
import static io.keydesk.authz.Operation.GET;
import static io.keydesk.authz.Operation.ISSUE_TOKEN;
import static io.keydesk.authz.Operation.LOOK_UP;
import static io.keydesk.authz.Operation.PLACE_STORAGE_ROOT;
import static io.keydesk.authz.Operation.PLACE_TABLE;
import static io.keydesk.authz.Operation.PLACE_VOLUME;
import static io.keydesk.authz.Operation.PURGE;
import static io.keydesk.authz.Operation.READ_COMMITS;
import static io.keydesk.authz.Operation.READ_GRANTS;
import static io.keydesk.authz.Operation.READ_USERS;
import static io.keydesk.authz.Operation.RECONCILE;
import static io.keydesk.authz.Operation.RECORD_LINEAGE;
import static io.keydesk.authz.Operation.REFRESH;
import static io.keydesk.authz.Operation.REGISTER_CONTRACT;
import static io.keydesk.authz.Operation.RELEASE_PRODUCT;
import static io.keydesk.authz.Operation.REMOVE_ADMIN;
import static io.keydesk.authz.Operation.RENAME_TABLE;
import static io.keydesk.authz.Operation.RESET_IDENTITY;
import static io.keydesk.authz.Operation.RESTORE;
import static io.keydesk.authz.Operation.REVOKE_TOKEN;
import static io.keydesk.authz.Operation.ROTATE_SECRET;
import static io.keydesk.authz.Operation.SIGN_IN;
import static io.keydesk.authz.Operation.UPDATE;
import static io.keydesk.authz.Operation.UPDATE_GROUP;
import static io.keydesk.authz.Operation.UPDATE_MODEL_VERSION;
import static io.keydesk.authz.Operation.UPDATE_SERVICE;
import static io.keydesk.authz.Operation.UPDATE_USER;
import static io.keydesk.authz.Operation.USE_CREDENTIAL;
import static io.keydesk.authz.Operation.VEND_CREATE_TABLE;
import static io.keydesk.authz.Operation.VEND_READ;
import static io.keydesk.authz.Operation.VEND_READ_WRITE;
import static io.keydesk.authz.PrivilegeRule.Checks.asks;
import static io.keydesk.core.Kind.CATALOG;
import static io.keydesk.core.Kind.CREDENTIAL;
import static io.keydesk.core.Kind.EXTERNAL_LOCATION;
import static io.keydesk.core.Kind.FUNCTION;
import static io.keydesk.core.Kind.METASTORE;
import static io.keydesk.core.Kind.REGISTERED_MODEL;
import static io.keydesk.core.Kind.SCHEMA;
import static io.keydesk.core.Kind.STAGING_TABLE;
import static io.keydesk.core.Kind.TABLE;
import static io.keydesk.core.Kind.VOLUME;
import static io.keydesk.rig.Api.json;
import static io.keydesk.rig.Site.unique;

import io.keydesk.authz.PrivilegeRule.Checks;
import io.keydesk.core.Kind;
import io.keydesk.rig.Api;
import io.keydesk.rig.DeltaTable;
import io.keydesk.rig.Reply;
import io.keydesk.rig.Site;
import io.keydesk.rig.Warehouse;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * This restates the table in docs/privileges.md, and takes nothing from {@link Policy}. Each rule has a name, what its route
 * asks the policy, the ways to be allowed, some near misses, and its request.
 *
 * <p>A bar separates the ways, and a way is a list of parts. A part is {@code admin}, or {@code object:PRIVILEGE} on the
 * metastore (m), catalog (c), schema (s), table (t), staging table (g), credential (k), external location (l), volume (v),
 * function (f) or registered model (r). {@code path} stands for USE CATALOG and USE SCHEMA.
 */
final class PrivilegeRules {
    private static final String CONTROLS_SCHEMA =
            "c:OWNER | c:USE_CATALOG s:OWNER | c:USE_CATALOG s:MANAGE | c:USE_CATALOG c:MANAGE";
    private static final String UPDATES_SCHEMA = "admin | s:OWNER | c:OWNER | c:USE_CATALOG s:MANAGE";
    private static final String CONTROLS_TABLE =
            "c:OWNER | c:USE_CATALOG s:OWNER | path t:OWNER | path t:MANAGE | path c:MANAGE";
    private static final String CREATES_TABLE =
            "path s:CREATE_TABLE | path c:CREATE_TABLE | c:USE_CATALOG s:OWNER | c:ALL_PRIVILEGES";
    private static final String SEES_CATALOG = "admin | c:OWNER | c:USE_CATALOG | c:BROWSE | c:MANAGE";
    private static final String SEES_SCHEMA =
            "admin | c:BROWSE | path | c:USE_CATALOG c:USE_SCHEMA | " + CONTROLS_SCHEMA;
    private static final String SEES_TABLE =
            "admin | c:BROWSE | path t:SELECT | path t:MODIFY | path s:SELECT | path t:ALL_PRIVILEGES | "
                    + CONTROLS_TABLE;
    private static final String SEES_CREDENTIAL = "admin | k:OWNER | k:MANAGE | k:CREATE_EXTERNAL_LOCATION";
    private static final String SEES_LOCATION = "admin | l:OWNER | l:MANAGE | l:BROWSE | l:READ_FILES | l:WRITE_FILES"
            + " | l:CREATE_EXTERNAL_TABLE | l:CREATE_EXTERNAL_VOLUME | l:CREATE_MANAGED_STORAGE";
    private static final String READS_TABLE =
            "path t:SELECT | path t:OWNER | c:USE_CATALOG c:USE_SCHEMA c:SELECT | c:OWNER s:OWNER t:SELECT | c:ALL_PRIVILEGES";
    private static final String NO_KEY =
            "admin | c:OWNER s:OWNER | path t:MODIFY c:BROWSE c:MANAGE m:READ_AUDIT | l:OWNER";
    private static final String WRITES_TABLE =
            "path t:SELECT t:MODIFY | path t:OWNER | path c:SELECT s:MODIFY | path t:ALL_PRIVILEGES";
    private static final String READS_GRANTS =
            "admin | m:READ_AUDIT | c:OWNER | s:OWNER | t:OWNER | c:MANAGE | t:MANAGE";
    private static final String MAKES_LOCATION =
            "admin | m:CREATE_EXTERNAL_LOCATION k:CREATE_EXTERNAL_LOCATION | m:CREATE_EXTERNAL_LOCATION k:OWNER";
    private static final String ALL_BUT_ADMIN =
            "m:CREATE_CATALOG m:CREATE_STORAGE_CREDENTIAL m:CREATE_EXTERNAL_LOCATION m:READ_AUDIT c:OWNER l:OWNER";
    private static final Map<String, Object> COMMENT = json("comment", "changed");

    /** The server does these of its own accord, so no caller is ever judged for them. */
    static final Set<Operation> WITHOUT_CALLER = EnumSet.of(
            EXPIRE_STAGING_TABLE, FINISH_PURGE, SIGN_IN, BIND_IDENTITY, CLAIM_GROUPS, ADD_ADMIN, REMOVE_ADMIN);

    private PrivilegeRules() {}

    /** Returns every rule. */
    static Stream<PrivilegeRule> all() {
        return Stream.concat(withRequests().map(RouteRule::rule), withoutRequests());
    }

    /**
     * A rule together with a request that it governs.
     *
     * @param isListing whether the route filters its answer instead of refusing
     * @param request sends the request as the caller, and tells whether it was allowed
     */
    record RouteRule(PrivilegeRule rule, boolean isListing, BiPredicate<MatrixWorld, Api> request) {
        @Override
        public String toString() {
            return rule.name();
        }
    }

    private static RouteRule rule(
            String name, Checks checks, String ways, String misses, BiFunction<MatrixWorld, Api, Reply> call) {
        return new RouteRule(new PrivilegeRule(name, checks, ways, misses), false, (world, caller) -> {
            Reply reply = call.apply(world, caller);
            if (reply.status() == 403) {
                return false;
            }
            reply.expect(reply.status() == 204 ? 204 : 200);
            return true;
        });
    }

    private static RouteRule listing(
            String name,
            Checks checks,
            String ways,
            String misses,
            Function<MatrixWorld, String> path,
            Function<MatrixWorld, String> shown) {
        return new RouteRule(new PrivilegeRule(name, checks, ways, misses), true, (world, caller) -> {
            String wanted = shown.apply(world);
            return caller.get(path.apply(world)).ok().toString().contains(wanted);
        });
    }

    /** States one rule for several operations, and tries each operation by itself. */
    private static Stream<PrivilegeRule> each(Kind target, String ways, String misses, Operation... operations) {
        return Stream.of(operations)
                .map(operation ->
                        new PrivilegeRule(operation + " on " + target, asks(operation, target), ways, misses));
    }

    /** These rules are tried in process only. Their requests need more than a {@link MatrixWorld} holds, or refuse nobody. */
    private static Stream<PrivilegeRule> withoutRequests() {
        return Stream.of(
                        each(
                                METASTORE,
                                "anyone",
                                "",
                                GET,
                                LOOK_UP,
                                ISSUE_TOKEN,
                                REVOKE_TOKEN,
                                Operation.WITHDRAW_ACCESS_REQUEST),
                        each(TABLE, SEES_TABLE, "path | m:READ_AUDIT", Operation.REQUEST_ACCESS),
                        each(
                                TABLE,
                                "c:BROWSE | path t:SELECT | " + READS_GRANTS,
                                "path t:APPLY_TAG",
                                Operation.READ_TAGS),
                        each(
                                TABLE,
                                "admin | path t:APPLY_TAG | path c:APPLY_TAG | path t:ALL_PRIVILEGES | "
                                        + CONTROLS_TABLE,
                                "path t:SELECT t:MODIFY c:BROWSE m:READ_AUDIT",
                                Operation.APPLY_TAG),
                        each(
                                SCHEMA,
                                "admin | c:USE_CATALOG s:APPLY_TAG | " + CONTROLS_SCHEMA,
                                "path t:OWNER",
                                Operation.APPLY_TAG),
                        each(CATALOG, "admin | c:APPLY_TAG | c:MANAGE", "path s:OWNER", Operation.APPLY_TAG),
                        each(
                                TABLE,
                                "admin | " + CONTROLS_TABLE,
                                "c:ALL_PRIVILEGES m:READ_AUDIT",
                                Operation.APPROVE_ACCESS_REQUEST,
                                Operation.DENY_ACCESS_REQUEST,
                                Operation.SET_POLICY,
                                Operation.DELETE_POLICY,
                                Operation.RELEASE_FOLDER,
                                Operation.DELETE_FILTERED_COPY),
                        each(
                                METASTORE,
                                "admin | m:BUILD_FILTERED_COPIES",
                                "m:READ_AUDIT m:CREATE_CATALOG",
                                Operation.BUILD_FILTERED_COPY),
                        each(
                                METASTORE,
                                "admin",
                                ALL_BUT_ADMIN,
                                ADMINISTER,
                                Operation.CONTAIN_PRINCIPAL,
                                Operation.HAND_OVER,
                                CREATE_USER,
                                UPDATE_USER,
                                DELETE_USER,
                                RESET_IDENTITY),
                        each(METASTORE, "admin", ALL_BUT_ADMIN, CREATE_GROUP, UPDATE_GROUP, DELETE_GROUP),
                        each(
                                METASTORE,
                                "admin",
                                ALL_BUT_ADMIN,
                                CREATE_SERVICE,
                                UPDATE_SERVICE,
                                ROTATE_SECRET,
                                DELETE_SERVICE,
                                Operation.CREATE_PROVISIONING_TOKEN,
                                Operation.REVOKE_PROVISIONING_TOKEN),
                        // The metastore is the target for a path that no external location holds.
                        each(
                                METASTORE,
                                "admin",
                                ALL_BUT_ADMIN,
                                PLACE_TABLE,
                                PLACE_VOLUME,
                                PLACE_STORAGE_ROOT,
                                CHECK_STORAGE),
                        each(METASTORE, "admin", ALL_BUT_ADMIN, VEND_READ, VEND_READ_WRITE, VEND_CREATE_TABLE),
                        each(
                                CATALOG,
                                "admin | c:OWNER | c:MANAGE",
                                "c:ALL_PRIVILEGES s:OWNER",
                                RESTORE,
                                PURGE,
                                RECONCILE,
                                APPLY_RECONCILIATION),
                        each(
                                SCHEMA,
                                "admin | " + CONTROLS_SCHEMA,
                                "c:ALL_PRIVILEGES t:OWNER",
                                RESTORE,
                                PURGE,
                                RECONCILE,
                                APPLY_RECONCILIATION),
                        each(
                                TABLE,
                                "admin | " + CONTROLS_TABLE,
                                "c:ALL_PRIVILEGES",
                                RESTORE,
                                PURGE,
                                APPLY_RECONCILIATION),
                        each(TABLE, "path t:MODIFY | " + CONTROLS_TABLE, "admin | path t:SELECT", REFRESH),
                        each(
                                STAGING_TABLE,
                                "path s:CREATE_TABLE g:OWNER",
                                "admin | c:OWNER s:OWNER | c:ALL_PRIVILEGES c:MANAGE",
                                FINISH_STAGING,
                                GET,
                                VEND_READ,
                                VEND_READ_WRITE),
                        each(
                                REGISTERED_MODEL,
                                "path r:OWNER | path r:MANAGE",
                                "admin | c:OWNER s:OWNER | c:ALL_PRIVILEGES",
                                UPDATE,
                                UPDATE_MODEL_VERSION,
                                FINALIZE_MODEL_VERSION),
                        each(
                                REGISTERED_MODEL,
                                "admin | c:OWNER | c:USE_CATALOG s:OWNER | path r:OWNER | path r:MANAGE",
                                "c:ALL_PRIVILEGES",
                                DROP_MODEL_VERSION))
                .flatMap(rules -> rules);
    }

    static Stream<RouteRule> withRequests() {
        return Stream.of(
                rule(
                        "create catalog",
                        asks(CREATE_CATALOG, METASTORE),
                        "admin | m:CREATE_CATALOG",
                        "c:OWNER m:READ_AUDIT",
                        (w, u) -> u.post("/catalogs", json("name", unique("c")))),
                rule(
                        "create catalog with a root",
                        asks(CREATE_CATALOG, METASTORE).and(PLACE_STORAGE_ROOT, EXTERNAL_LOCATION),
                        "m:CREATE_CATALOG l:CREATE_MANAGED_STORAGE | admin l:OWNER",
                        "m:CREATE_CATALOG l:WRITE_FILES l:MANAGE",
                        (w, u) -> u.post("/catalogs", json("name", unique("c"), "storage_root", w.url + "/root"))),
                rule(
                        "get catalog",
                        asks(GET, CATALOG),
                        SEES_CATALOG,
                        "s:OWNER t:OWNER c:SELECT m:READ_AUDIT",
                        (w, u) -> u.get("/catalogs/" + w.catalog)),
                listing(
                        "list catalogs",
                        asks(GET, CATALOG),
                        SEES_CATALOG,
                        "s:OWNER t:OWNER c:SELECT",
                        w -> "/catalogs",
                        w -> w.catalog),
                rule(
                        "update catalog",
                        asks(UPDATE, CATALOG),
                        "c:OWNER | c:MANAGE",
                        "admin | c:ALL_PRIVILEGES",
                        (w, u) -> u.patch("/catalogs/" + w.catalog, COMMENT)),
                rule(
                        "drop catalog",
                        asks(DROP, CATALOG),
                        "admin | c:OWNER | c:MANAGE",
                        "c:ALL_PRIVILEGES s:OWNER",
                        (w, u) -> u.delete("/catalogs/" + w.catalog + "?force=true")),
                rule(
                        "create schema",
                        asks(CREATE_SCHEMA, CATALOG),
                        "c:OWNER | c:USE_CATALOG c:CREATE_SCHEMA",
                        "admin | c:USE_CATALOG c:MANAGE",
                        (w, u) -> u.post("/schemas", json("name", "new", "catalog_name", w.catalog))),
                rule(
                        "create schema with a root",
                        asks(CREATE_SCHEMA, CATALOG).and(PLACE_STORAGE_ROOT, EXTERNAL_LOCATION),
                        "c:OWNER l:CREATE_MANAGED_STORAGE",
                        "c:OWNER l:CREATE_EXTERNAL_TABLE",
                        (w, u) -> u.post(
                                "/schemas",
                                json("name", "new", "catalog_name", w.catalog, "storage_root", w.url + "/root"))),
                rule(
                        "get schema",
                        asks(GET, SCHEMA),
                        SEES_SCHEMA,
                        "c:USE_CATALOG t:OWNER s:SELECT",
                        (w, u) -> u.get("/schemas/" + w.schema)),
                listing(
                        "list schemas",
                        asks(GET, SCHEMA),
                        SEES_SCHEMA,
                        "c:USE_CATALOG t:OWNER s:SELECT",
                        w -> "/schemas?catalog_name=" + w.catalog,
                        w -> w.schema),
                rule(
                        "update schema",
                        asks(UPDATE, SCHEMA),
                        UPDATES_SCHEMA,
                        "path | c:ALL_PRIVILEGES",
                        (w, u) -> u.patch("/schemas/" + w.schema, COMMENT)),
                rule(
                        "drop schema",
                        asks(DROP, SCHEMA),
                        "admin | " + CONTROLS_SCHEMA,
                        "c:ALL_PRIVILEGES t:OWNER",
                        (w, u) -> u.delete("/schemas/" + w.schema + "?force=true")),
                rule(
                        "create managed table",
                        asks(CREATE_STAGING_TABLE, SCHEMA).and(CREATE_TABLE, SCHEMA),
                        CREATES_TABLE,
                        "admin | c:OWNER | path s:MODIFY s:MANAGE",
                        (w, u) -> u.createManaged(w.schema + ".new")),
                rule(
                        "stage table",
                        asks(CREATE_STAGING_TABLE, SCHEMA),
                        CREATES_TABLE,
                        "admin | c:OWNER",
                        (w, u) -> u.stage(w.schema + ".new")),
                rule(
                        "create external table",
                        asks(CREATE_TABLE, SCHEMA).and(PLACE_TABLE, EXTERNAL_LOCATION),
                        "path s:CREATE_TABLE l:CREATE_EXTERNAL_TABLE | c:USE_CATALOG s:OWNER l:OWNER",
                        "admin path s:CREATE_TABLE | path s:CREATE_TABLE l:WRITE_FILES",
                        (w, u) -> u.createTable(w.schema + ".new", "storage_location", w.url + "/new")),
                rule(
                        "get table",
                        asks(GET, TABLE),
                        SEES_TABLE,
                        "path s:CREATE_TABLE l:OWNER m:READ_AUDIT",
                        (w, u) -> u.get("/tables/" + w.table)),
                listing(
                        "list tables",
                        asks(GET, TABLE),
                        SEES_TABLE,
                        "path s:CREATE_TABLE l:OWNER",
                        w -> "/tables?schema_name=taxi&catalog_name=" + w.catalog,
                        w -> w.tableId),
                rule(
                        "drop table",
                        asks(DROP, TABLE),
                        CONTROLS_TABLE,
                        "admin | c:ALL_PRIVILEGES",
                        (w, u) -> u.delete("/tables/" + w.table)),
                rule(
                        "hand over table",
                        asks(CHANGE_OWNER, TABLE),
                        "admin | " + CONTROLS_TABLE,
                        "c:ALL_PRIVILEGES",
                        (w, u) -> u.patch("/tables/" + w.table, json("owner", Site.ADMIN))),
                rule(
                        "hand over schema while editing",
                        asks(UPDATE, SCHEMA).and(CHANGE_OWNER, SCHEMA),
                        "admin | c:USE_CATALOG s:OWNER",
                        "c:ALL_PRIVILEGES",
                        (w, u) -> u.patch("/schemas/" + w.schema, json("owner", Site.ADMIN, "comment", "x"))),
                rule("read key", asks(VEND_READ, TABLE), READS_TABLE, NO_KEY, (w, u) -> u.vend(w.tableId, "READ")),
                rule(
                        "write key",
                        asks(VEND_READ_WRITE, TABLE),
                        WRITES_TABLE,
                        NO_KEY,
                        (w, u) -> u.vend(w.tableId, "READ_WRITE")),
                rule(
                        "read key by a table's path",
                        asks(VEND_READ, TABLE),
                        READS_TABLE,
                        NO_KEY,
                        (w, u) -> u.vendPath(w.url + "/t/part", "PATH_READ")),
                rule(
                        "write key by a table's path",
                        asks(VEND_READ_WRITE, TABLE),
                        WRITES_TABLE,
                        NO_KEY,
                        (w, u) -> u.vendPath(w.url + "/t", "PATH_READ_WRITE")),
                rule(
                        "path read key",
                        asks(VEND_READ, EXTERNAL_LOCATION),
                        "admin | l:OWNER | l:READ_FILES",
                        "l:WRITE_FILES l:MANAGE l:BROWSE k:OWNER",
                        (w, u) -> u.vendPath(w.url + "/raw", "PATH_READ")),
                rule(
                        "path write key",
                        asks(VEND_READ_WRITE, EXTERNAL_LOCATION),
                        "admin | l:OWNER | l:READ_FILES l:WRITE_FILES | l:ALL_PRIVILEGES",
                        "l:CREATE_EXTERNAL_TABLE",
                        (w, u) -> u.vendPath(w.url + "/raw", "PATH_READ_WRITE")),
                rule(
                        "key for a new table",
                        asks(VEND_CREATE_TABLE, EXTERNAL_LOCATION),
                        "admin | l:OWNER | l:CREATE_EXTERNAL_TABLE",
                        "l:READ_FILES l:WRITE_FILES",
                        (w, u) -> u.vendPath(w.url + "/" + unique("new"), "PATH_CREATE_TABLE")),
                rule(
                        "create credential",
                        asks(CREATE_CREDENTIAL, METASTORE),
                        "admin | m:CREATE_STORAGE_CREDENTIAL",
                        "k:OWNER m:CREATE_EXTERNAL_LOCATION",
                        (w, u) -> u.post(
                                "/credentials",
                                json(
                                        "name",
                                        unique("k"),
                                        "aws_iam_role",
                                        json("role_arn", "arn:aws:iam::123456789012:role/own")))),
                rule(
                        "get credential",
                        asks(GET, CREDENTIAL),
                        SEES_CREDENTIAL,
                        "l:OWNER m:CREATE_EXTERNAL_LOCATION",
                        (w, u) -> u.get("/credentials/" + w.zone)),
                listing(
                        "list credentials",
                        asks(GET, CREDENTIAL),
                        SEES_CREDENTIAL,
                        "l:OWNER m:CREATE_EXTERNAL_LOCATION",
                        w -> "/credentials",
                        w -> w.zone),
                rule(
                        "update credential",
                        asks(UPDATE, CREDENTIAL),
                        "admin | k:OWNER | k:MANAGE",
                        "k:ALL_PRIVILEGES",
                        (w, u) -> u.patch("/credentials/" + w.zone, COMMENT)),
                rule(
                        "drop credential",
                        asks(DROP, CREDENTIAL),
                        "admin | k:OWNER | k:MANAGE",
                        "k:ALL_PRIVILEGES",
                        (w, u) -> u.delete("/credentials/" + w.zone + "?force=true")),
                rule(
                        "create location",
                        asks(CREATE_EXTERNAL_LOCATION, METASTORE).and(USE_CREDENTIAL, CREDENTIAL),
                        MAKES_LOCATION,
                        "l:OWNER k:OWNER",
                        (w, u) -> u.post(
                                "/external-locations",
                                json("name", unique("l"), "url", w.url + "2", "credential_name", w.zone))),
                rule(
                        "get location",
                        asks(GET, EXTERNAL_LOCATION),
                        SEES_LOCATION,
                        "k:OWNER m:CREATE_EXTERNAL_LOCATION",
                        (w, u) -> u.get("/external-locations/" + w.zone)),
                listing(
                        "list locations",
                        asks(GET, EXTERNAL_LOCATION),
                        SEES_LOCATION,
                        "k:OWNER",
                        w -> "/external-locations",
                        w -> w.zone),
                rule(
                        "update location",
                        asks(UPDATE, EXTERNAL_LOCATION),
                        "admin | l:OWNER | l:MANAGE",
                        "l:ALL_PRIVILEGES",
                        (w, u) -> u.patch("/external-locations/" + w.zone, COMMENT)),
                rule(
                        "change a location's credential",
                        asks(UPDATE, EXTERNAL_LOCATION).and(USE_CREDENTIAL, CREDENTIAL),
                        "admin | l:OWNER k:CREATE_EXTERNAL_LOCATION",
                        "l:OWNER k:MANAGE",
                        (w, u) -> u.patch("/external-locations/" + w.zone, json("credential_name", w.zone))),
                rule(
                        "move location",
                        asks(UPDATE, EXTERNAL_LOCATION)
                                .and(CREATE_EXTERNAL_LOCATION, METASTORE)
                                .and(USE_CREDENTIAL, CREDENTIAL),
                        "admin | l:OWNER m:CREATE_EXTERNAL_LOCATION k:CREATE_EXTERNAL_LOCATION",
                        "l:OWNER k:OWNER",
                        (w, u) -> {
                            w.maker.delete("/tables/" + w.table);
                            return u.patch("/external-locations/" + w.zone, json("url", w.url + "2"));
                        }),
                rule(
                        "check storage",
                        asks(CHECK_STORAGE, EXTERNAL_LOCATION),
                        "admin | l:OWNER | l:MANAGE",
                        "l:ALL_PRIVILEGES k:OWNER",
                        (w, u) -> u.post(Api.OWN + "/storage-checks", json("url", w.url))),
                rule(
                        "drop location",
                        asks(DROP, EXTERNAL_LOCATION),
                        "admin | l:OWNER | l:MANAGE",
                        "l:ALL_PRIVILEGES",
                        (w, u) -> u.delete("/external-locations/" + w.zone + "?force=true")),
                rule(
                        "grant on metastore",
                        asks(CHANGE_GRANTS, METASTORE),
                        "admin",
                        "m:CREATE_CATALOG m:READ_AUDIT",
                        (w, u) -> u.change("metastore", "m", w.maker, "add", List.of("CREATE CATALOG"))),
                rule(
                        "grant on catalog",
                        asks(CHANGE_GRANTS, CATALOG),
                        "admin | c:OWNER | c:MANAGE",
                        "c:ALL_PRIVILEGES s:OWNER",
                        (w, u) -> u.change("catalog", w.catalog, w.maker, "add", List.of("SELECT"))),
                rule(
                        "grant on schema",
                        asks(CHANGE_GRANTS, SCHEMA),
                        "admin | " + CONTROLS_SCHEMA,
                        "c:ALL_PRIVILEGES t:OWNER",
                        (w, u) -> u.change("schema", w.schema, w.maker, "add", List.of("SELECT"))),
                rule(
                        "grant on table",
                        asks(CHANGE_GRANTS, TABLE),
                        "admin | " + CONTROLS_TABLE,
                        "c:ALL_PRIVILEGES",
                        (w, u) -> u.change("table", w.table, w.maker, "add", List.of("SELECT"))),
                rule(
                        "grant on credential",
                        asks(CHANGE_GRANTS, CREDENTIAL),
                        "admin | k:OWNER | k:MANAGE",
                        "k:ALL_PRIVILEGES",
                        (w, u) -> u.change("credential", w.zone, w.maker, "add", List.of("MANAGE"))),
                rule(
                        "grant on location",
                        asks(CHANGE_GRANTS, EXTERNAL_LOCATION),
                        "admin | l:OWNER | l:MANAGE",
                        "l:ALL_PRIVILEGES",
                        (w, u) -> u.change("external_location", w.zone, w.maker, "add", List.of("READ FILES"))),
                listing(
                        "others' permissions",
                        asks(READ_GRANTS, TABLE),
                        READS_GRANTS,
                        "c:ALL_PRIVILEGES",
                        w -> "/permissions/table/" + w.table,
                        w -> w.maker.name()),
                listing(
                        "others' rows of the grants table",
                        asks(READ_GRANTS, TABLE),
                        READS_GRANTS,
                        "c:ALL_PRIVILEGES",
                        w -> Api.OWN + "/grants?privilege=MODIFY&principal=" + w.maker.name() + "&securable=" + w.table,
                        w -> w.table),
                rule(
                        "comment on table",
                        asks(UPDATE, TABLE),
                        "path t:MODIFY | " + CONTROLS_TABLE,
                        "admin | path t:SELECT",
                        (w, u) -> u.patch("/tables/" + w.table, COMMENT)),
                rule(
                        "move table to a new name",
                        asks(RENAME_TABLE, TABLE),
                        "path s:CREATE_TABLE t:OWNER | c:USE_CATALOG s:OWNER | path s:CREATE_TABLE t:MANAGE",
                        "admin | c:OWNER | c:ALL_PRIVILEGES",
                        (w, u) -> u.patch("/tables/" + w.table, json("new_name", "renamed"))),
                rule(
                        "load Delta table",
                        asks(GET, TABLE),
                        "admin | c:BROWSE | path s:SELECT | path s:MODIFY",
                        "path s:CREATE_TABLE",
                        (w, u) -> u.get(w.delta().path())),
                rule(
                        "commit",
                        asks(COMMIT, TABLE),
                        "path s:MODIFY",
                        "admin | c:OWNER s:OWNER | path s:SELECT c:MANAGE",
                        (w, u) -> w.delta().update(u, DeltaTable.commit(1))),
                rule(
                        "commit by id",
                        asks(COMMIT, TABLE),
                        "path s:MODIFY",
                        "admin | path s:SELECT",
                        (w, u) -> u.post(
                                "/delta/preview/commits",
                                json(
                                        "table_id",
                                        w.delta().id(),
                                        "table_uri",
                                        w.delta().location(),
                                        "latest_backfilled_version",
                                        0))),
                rule(
                        "get commits",
                        asks(READ_COMMITS, TABLE),
                        "path s:SELECT",
                        "admin | path s:MODIFY c:BROWSE",
                        (w, u) -> u.send(
                                "GET",
                                "/delta/preview/commits",
                                json("table_id", w.delta().id(), "start_version", 0))),
                rule(
                        "Delta read key",
                        asks(VEND_READ, TABLE),
                        READS_TABLE,
                        NO_KEY,
                        (w, u) -> u.get(DeltaTable.path(w.table) + "/credentials?operation=READ")),
                rule(
                        "Delta write key",
                        asks(VEND_READ_WRITE, TABLE),
                        WRITES_TABLE,
                        NO_KEY,
                        (w, u) -> u.get(DeltaTable.path(w.table) + "/credentials?operation=READ_WRITE")),
                rule(
                        "Delta key for a new table",
                        asks(VEND_CREATE_TABLE, EXTERNAL_LOCATION),
                        "admin | l:CREATE_EXTERNAL_TABLE",
                        "l:READ_FILES l:WRITE_FILES",
                        (w, u) -> u.get("/delta/v1/temporary-path-credentials?operation=READ_WRITE&location=" + w.url
                                + "/" + unique("new"))),
                rule(
                        "create Iceberg table",
                        asks(CREATE_TABLE, SCHEMA),
                        CREATES_TABLE,
                        "admin | c:OWNER",
                        (w, u) -> w.iceberg(u).create("new")),
                rule(
                        "load Iceberg table",
                        asks(GET, TABLE),
                        "admin | c:BROWSE | path s:SELECT | path s:MODIFY",
                        "path s:CREATE_TABLE",
                        (w, u) -> w.iceberg(u).load("i")),
                listing(
                        "list Iceberg tables",
                        asks(GET, TABLE),
                        "admin | c:BROWSE | path s:SELECT",
                        "path s:CREATE_TABLE",
                        w -> w.iceberg(w.maker).path("/tables"),
                        w -> "\"i\""),
                rule(
                        "Iceberg key",
                        asks(VEND_READ, TABLE),
                        "path s:SELECT",
                        "admin | c:OWNER s:OWNER | path s:MODIFY c:BROWSE",
                        (w, u) -> w.iceberg(u).send("GET", "/tables/i/credentials", null)),
                rule(
                        "Iceberg update",
                        asks(COMMIT, TABLE),
                        "path s:MODIFY",
                        "admin | c:OWNER s:OWNER | path s:SELECT c:MANAGE",
                        (w, u) -> w.iceberg(u).commit("i", Warehouse.set("k", "v"))),
                rule(
                        "drop Iceberg table",
                        asks(DROP, TABLE),
                        "c:OWNER | path c:MANAGE",
                        "admin | c:ALL_PRIVILEGES",
                        (w, u) -> w.iceberg(u).send("DELETE", "/tables/i", null)),
                rule(
                        "set namespace properties",
                        asks(UPDATE, SCHEMA),
                        "admin | s:OWNER | c:USE_CATALOG s:MANAGE",
                        "c:ALL_PRIVILEGES",
                        (w, u) ->
                                u.post(Warehouse.of(u, w.schema).path("/properties"), json("updates", json("k", "v")))),
                rule(
                        "create volume",
                        asks(CREATE_VOLUME, SCHEMA),
                        "path s:CREATE_VOLUME | c:USE_CATALOG s:OWNER",
                        "admin | path s:CREATE_TABLE",
                        (w, u) -> u.createIn("/volumes", w.schema + ".new", "volume_type", "MANAGED")),
                rule(
                        "create external volume",
                        asks(CREATE_VOLUME, SCHEMA).and(PLACE_VOLUME, EXTERNAL_LOCATION),
                        "path s:CREATE_VOLUME l:CREATE_EXTERNAL_VOLUME",
                        "path s:CREATE_VOLUME l:CREATE_EXTERNAL_TABLE",
                        (w, u) -> u.createIn(
                                "/volumes",
                                w.schema + ".new",
                                "volume_type",
                                "EXTERNAL",
                                "storage_location",
                                w.url + "/new")),
                rule(
                        "get volume",
                        asks(GET, VOLUME),
                        "admin | c:OWNER | c:BROWSE | path v:READ_VOLUME | path v:OWNER",
                        "path s:SELECT s:EXECUTE",
                        (w, u) -> u.get("/volumes/" + w.asset('v'))),
                listing(
                        "list volumes",
                        asks(GET, VOLUME),
                        "admin | path v:READ_VOLUME | path c:READ_VOLUME",
                        "path s:SELECT",
                        w -> "/volumes?schema_name=taxi&catalog_name=" + w.catalog,
                        w -> w.asset('v')),
                rule(
                        "update volume",
                        asks(UPDATE, VOLUME),
                        "path v:OWNER | path v:MANAGE",
                        "admin | c:OWNER s:OWNER | c:ALL_PRIVILEGES",
                        (w, u) -> u.patch("/volumes/" + w.asset('v'), COMMENT)),
                rule(
                        "drop volume",
                        asks(DROP, VOLUME),
                        "c:OWNER | c:USE_CATALOG s:OWNER | path v:OWNER",
                        "admin | c:ALL_PRIVILEGES",
                        (w, u) -> u.delete("/volumes/" + w.asset('v'))),
                rule(
                        "volume read key",
                        asks(VEND_READ, VOLUME),
                        "path v:READ_VOLUME | path v:OWNER",
                        "admin | c:OWNER s:OWNER | path v:WRITE_VOLUME v:MANAGE s:SELECT",
                        (w, u) -> u.vendVolume(w.volumeId(), "READ_VOLUME")),
                rule(
                        "volume write key",
                        asks(VEND_READ_WRITE, VOLUME),
                        "path v:READ_VOLUME v:WRITE_VOLUME | path v:OWNER",
                        "admin | path s:SELECT s:MODIFY",
                        (w, u) -> u.vendVolume(w.volumeId(), "WRITE_VOLUME")),
                rule(
                        "create function",
                        asks(CREATE_FUNCTION, SCHEMA),
                        "path s:CREATE_FUNCTION | c:USE_CATALOG s:OWNER",
                        "admin | path s:CREATE_MODEL",
                        (w, u) -> u.createFunction(w.schema + ".new")),
                rule(
                        "get function",
                        asks(GET, FUNCTION),
                        "admin | c:OWNER | path f:EXECUTE | path f:OWNER",
                        "path s:SELECT",
                        (w, u) -> u.get("/functions/" + w.asset('f'))),
                rule(
                        "drop function",
                        asks(DROP, FUNCTION),
                        "admin | path f:OWNER",
                        "c:ALL_PRIVILEGES",
                        (w, u) -> u.delete("/functions/" + w.asset('f'))),
                rule(
                        "create model",
                        asks(CREATE_MODEL, SCHEMA),
                        "path s:CREATE_MODEL | path s:CREATE_FUNCTION",
                        "admin | path s:CREATE_TABLE",
                        (w, u) -> u.createIn("/models", w.schema + ".new")),
                rule(
                        "get model version",
                        asks(GET, REGISTERED_MODEL),
                        "admin | c:OWNER | path r:EXECUTE | path r:OWNER",
                        "path s:SELECT",
                        (w, u) -> u.get("/models/" + w.asset('r') + "/versions/1")),
                rule(
                        "add model version",
                        asks(CREATE_MODEL_VERSION, REGISTERED_MODEL),
                        "path r:OWNER | path r:MANAGE",
                        "admin | c:ALL_PRIVILEGES",
                        (w, u) -> u.addVersion(w.asset('r'))),
                rule(
                        "drop model",
                        asks(DROP, REGISTERED_MODEL),
                        "admin | c:OWNER | path r:OWNER",
                        "c:ALL_PRIVILEGES",
                        (w, u) -> u.delete("/models/" + w.asset('r') + "?force=true")),
                rule(
                        "model read key",
                        asks(VEND_READ, REGISTERED_MODEL),
                        "path r:EXECUTE | path r:OWNER",
                        "admin | path r:MANAGE",
                        (w, u) -> u.vendVersion(w.asset('r'), 1, "READ_MODEL_VERSION")),
                rule(
                        "model write key",
                        asks(VEND_READ_WRITE, REGISTERED_MODEL),
                        "path r:OWNER | path r:EXECUTE r:MANAGE",
                        "admin | c:ALL_PRIVILEGES",
                        (w, u) -> u.vendVersion(w.asset('r'), 1, "READ_WRITE_MODEL_VERSION")),
                rule(
                        "health",
                        asks(CHECK_HEALTH, TABLE),
                        "admin | path t:SELECT | " + CONTROLS_TABLE,
                        "path t:MODIFY c:BROWSE",
                        (w, u) -> u.get(Api.OWN + "/tables/" + w.table + "/health")),
                rule(
                        "claim product",
                        asks(CHECK_PRODUCT, SCHEMA).and(CLAIM_PRODUCT, SCHEMA),
                        "admin | " + CONTROLS_SCHEMA,
                        "path c:CREATE_SCHEMA | c:ALL_PRIVILEGES",
                        (w, u) -> u.send("PUT", Api.OWN + "/products/" + w.schema, MatrixWorld.CLAIM)),
                rule(
                        "release product",
                        asks(RELEASE_PRODUCT, SCHEMA),
                        UPDATES_SCHEMA,
                        "path c:CREATE_SCHEMA | c:ALL_PRIVILEGES t:OWNER",
                        (w, u) -> u.delete(w.product())),
                rule(
                        "register contract",
                        asks(REGISTER_CONTRACT, SCHEMA),
                        UPDATES_SCHEMA,
                        "path c:CREATE_SCHEMA | c:ALL_PRIVILEGES t:OWNER",
                        (w, u) -> u.post(
                                w.product() + "/contracts",
                                json("name", "n", "version", "1.0.0", "schema_hash", "ab".repeat(32)))),
                rule(
                        "check product identity",
                        asks(CHECK_PRODUCT, SCHEMA),
                        "c:USE_CATALOG c:CREATE_SCHEMA | " + SEES_SCHEMA,
                        "c:USE_CATALOG t:OWNER s:SELECT",
                        (w, u) -> u.get(Api.OWN + "/products/" + w.schema + "/identity?repository=host/a")),
                rule(
                        "record lineage",
                        asks(RECORD_LINEAGE, TABLE),
                        "path t:MODIFY | path t:OWNER | path s:MODIFY",
                        "admin | c:OWNER s:OWNER | path t:SELECT c:MANAGE",
                        (w, u) -> u.post("/api/v1/lineage", w.event())),
                rule(
                        "list users",
                        asks(READ_USERS, METASTORE),
                        "admin",
                        "m:READ_AUDIT c:OWNER",
                        (w, u) -> u.get(Api.USERS)));
    }
}
