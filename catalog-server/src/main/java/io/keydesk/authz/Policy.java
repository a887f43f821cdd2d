package io.keydesk.authz;

import static io.keydesk.core.Privilege.BROWSE;
import static io.keydesk.core.Privilege.CREATE_CATALOG;
import static io.keydesk.core.Privilege.CREATE_EXTERNAL_LOCATION;
import static io.keydesk.core.Privilege.CREATE_EXTERNAL_TABLE;
import static io.keydesk.core.Privilege.CREATE_EXTERNAL_VOLUME;
import static io.keydesk.core.Privilege.CREATE_FUNCTION;
import static io.keydesk.core.Privilege.CREATE_MANAGED_STORAGE;
import static io.keydesk.core.Privilege.CREATE_MODEL;
import static io.keydesk.core.Privilege.CREATE_SCHEMA;
import static io.keydesk.core.Privilege.CREATE_STORAGE_CREDENTIAL;
import static io.keydesk.core.Privilege.CREATE_TABLE;
import static io.keydesk.core.Privilege.CREATE_VOLUME;
import static io.keydesk.core.Privilege.EXECUTE;
import static io.keydesk.core.Privilege.MANAGE;
import static io.keydesk.core.Privilege.MODIFY;
import static io.keydesk.core.Privilege.OWNER;
import static io.keydesk.core.Privilege.READ_AUDIT;
import static io.keydesk.core.Privilege.READ_FILES;
import static io.keydesk.core.Privilege.READ_VOLUME;
import static io.keydesk.core.Privilege.SELECT;
import static io.keydesk.core.Privilege.USE_CATALOG;
import static io.keydesk.core.Privilege.USE_SCHEMA;
import static io.keydesk.core.Privilege.WRITE_FILES;
import static io.keydesk.core.Privilege.WRITE_VOLUME;

import com.google.common.collect.Sets;
import io.keydesk.core.Kind;
import io.keydesk.core.Privilege;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * The policy says who may do what, and no other class does. docs/privileges.md restates it. A rule names privileges and
 * the depth below the metastore at which each is needed. {@link EffectivePrivileges} adds ownership and inheritance: an
 * owner holds every privilege on its own object, and an admin is an owner of the metastore.
 */
final class Policy {
    private static final int METASTORE = 0;
    private static final int CATALOG = 1;
    private static final int SCHEMA = 2;

    private static final boolean READ_KEY = false;
    private static final boolean WRITE_KEY = true;

    private static final Requirement ANYONE = all();
    private static final Requirement ADMIN = holds(OWNER, METASTORE);
    private static final Requirement USES_CATALOG = holds(USE_CATALOG, CATALOG);
    private static final Requirement USES_SCHEMA = all(USES_CATALOG, holds(USE_SCHEMA, SCHEMA));

    private static final Set<Operation> PROVISIONS = EnumSet.of(
            Operation.READ_USERS,
            Operation.CREATE_USER,
            Operation.UPDATE_USER,
            Operation.DELETE_USER,
            Operation.CREATE_GROUP,
            Operation.UPDATE_GROUP,
            Operation.DELETE_GROUP);
    private static final Set<Operation> ENGINES_DO = EnumSet.of(
            Operation.LOOK_UP,
            Operation.GET,
            Operation.CREATE_SCHEMA,
            Operation.CREATE_TABLE,
            Operation.CREATE_STAGING_TABLE,
            Operation.FINISH_STAGING,
            Operation.PLACE_TABLE,
            Operation.VEND_CREATE_TABLE,
            Operation.RENAME_TABLE,
            Operation.COMMIT,
            Operation.READ_COMMITS,
            Operation.REFRESH,
            Operation.RECORD_LINEAGE,
            Operation.ISSUE_TOKEN,
            Operation.REVOKE_TOKEN);
    private static final Set<Operation> ENGINES_DO_TO_TABLES =
            EnumSet.of(Operation.UPDATE, Operation.DROP, Operation.VEND_READ, Operation.VEND_READ_WRITE);
    private static final Set<Kind> TABLES_AND_SCHEMAS = EnumSet.of(Kind.SCHEMA, Kind.TABLE, Kind.STAGING_TABLE);

    /** A caller whom a row filter or a column mask restricts does these to its filtered copy, and not to the table. */
    static final Set<Operation> DONE_TO_COPY = Sets.immutableEnumSet(Operation.GET, Operation.VEND_READ);

    /** These neither write a table nor give out anything from its files. Any other operation is closed to a restricted caller. */
    static final Set<Operation> OPEN_TO_RESTRICTED = Sets.immutableEnumSet(
            Operation.GET,
            Operation.VEND_READ,
            Operation.LOOK_UP,
            Operation.UPDATE,
            Operation.DROP,
            Operation.CHANGE_OWNER,
            Operation.CHANGE_GRANTS,
            Operation.READ_GRANTS,
            Operation.RENAME_TABLE,
            Operation.FINISH_STAGING,
            Operation.ADMINISTER,
            Operation.RESTORE,
            Operation.PURGE,
            Operation.CHECK_HEALTH,
            Operation.REGISTER_CONTRACT,
            Operation.READ_TAGS,
            Operation.APPLY_TAG,
            Operation.REQUEST_ACCESS,
            Operation.APPROVE_ACCESS_REQUEST,
            Operation.DENY_ACCESS_REQUEST,
            Operation.WITHDRAW_ACCESS_REQUEST,
            Operation.SET_POLICY,
            Operation.DELETE_POLICY,
            Operation.RELEASE_FOLDER,
            Operation.DELETE_FILTERED_COPY);

    private record Question(Operation operation, Kind target) {}

    private static final Map<Question, Requirement> REQUIREMENTS = new ConcurrentHashMap<>();

    private Policy() {}

    /**
     * Returns what a caller must hold to do the operation to an object of this kind. Each requirement is built only
     * once.
     */
    static Requirement requirementFor(Operation operation, Kind target) {
        return REQUIREMENTS.computeIfAbsent(
                new Question(operation, target), question -> rule(question.operation(), question.target()));
    }

    private static Requirement rule(Operation operation, Kind target) {
        int self = depthOf(target);
        return switch (operation) {
            case LOOK_UP, ISSUE_TOKEN, REVOKE_TOKEN, WITHDRAW_ACCESS_REQUEST -> ANYONE;
            case EXPIRE_STAGING_TABLE, FINISH_PURGE, SIGN_IN, BIND_IDENTITY, CLAIM_GROUPS, ADD_ADMIN, REMOVE_ADMIN ->
                throw new IllegalArgumentException(operation + " has no caller");
            case GET, REQUEST_ACCESS -> maySee(target);
            case READ_TAGS -> any(rule(Operation.READ_GRANTS, target), maySee(target));
            case APPLY_TAG ->
                any(
                        ADMIN,
                        controls(target),
                        all(
                                self > SCHEMA ? USES_SCHEMA : self == SCHEMA ? USES_CATALOG : ANYONE,
                                holds(Privilege.APPLY_TAG, self)));
            case APPROVE_ACCESS_REQUEST, DENY_ACCESS_REQUEST -> rule(Operation.CHANGE_GRANTS, target);
            case UPDATE, REFRESH, CREATE_MODEL_VERSION, UPDATE_MODEL_VERSION, FINALIZE_MODEL_VERSION ->
                switch (target) {
                    case CATALOG, STAGING_TABLE -> controls(target);
                    case SCHEMA -> any(ADMIN, holds(OWNER, self), controls(target));
                    case TABLE -> any(controls(target), rule(Operation.COMMIT, target));
                    case VOLUME, FUNCTION, REGISTERED_MODEL -> all(USES_SCHEMA, holds(MANAGE, self));
                    case METASTORE, CREDENTIAL, EXTERNAL_LOCATION -> any(ADMIN, controls(target));
                };
            case DROP, DROP_MODEL_VERSION ->
                switch (target) {
                    case TABLE, STAGING_TABLE, VOLUME -> controls(target);
                    case FUNCTION -> any(ADMIN, rule(Operation.UPDATE, target));
                    case METASTORE, CATALOG, SCHEMA, REGISTERED_MODEL, CREDENTIAL, EXTERNAL_LOCATION ->
                        any(ADMIN, controls(target));
                };
            case RENAME_TABLE -> all(rule(Operation.CREATE_TABLE, Kind.SCHEMA), controls(target));
            case CHECK_PRODUCT -> any(rule(Operation.CREATE_SCHEMA, Kind.CATALOG), maySee(target));
            case CLAIM_PRODUCT, RELEASE_PRODUCT, REGISTER_CONTRACT -> rule(Operation.UPDATE, target);
            case COMMIT, RECORD_LINEAGE -> all(USES_SCHEMA, holds(MODIFY, self));
            case READ_COMMITS -> all(USES_SCHEMA, holds(SELECT, self));
            case CHECK_HEALTH -> any(ADMIN, controls(target), mayGetKey(target, READ_KEY));
            case BUILD_FILTERED_COPY -> holds(Privilege.BUILD_FILTERED_COPIES, METASTORE);
            case SET_POLICY, DELETE_POLICY, RELEASE_FOLDER, DELETE_FILTERED_COPY ->
                rule(Operation.CHANGE_GRANTS, target);
            case CHANGE_OWNER, CHANGE_GRANTS, RESTORE, PURGE, RECONCILE, APPLY_RECONCILIATION, CHECK_STORAGE ->
                any(ADMIN, controls(target));
            case READ_GRANTS ->
                new Requirement.Any(IntStream.rangeClosed(METASTORE, self)
                        .mapToObj(depth -> holds(depth == METASTORE ? READ_AUDIT : MANAGE, depth))
                        .toList());
            case CREATE_CATALOG -> holds(CREATE_CATALOG, METASTORE);
            case CREATE_SCHEMA -> all(USES_CATALOG, holds(CREATE_SCHEMA, CATALOG));
            case CREATE_TABLE, CREATE_STAGING_TABLE -> all(USES_SCHEMA, holds(CREATE_TABLE, SCHEMA));
            case CREATE_VOLUME -> all(USES_SCHEMA, holds(CREATE_VOLUME, SCHEMA));
            case CREATE_FUNCTION -> all(USES_SCHEMA, holds(CREATE_FUNCTION, SCHEMA));
            case CREATE_MODEL -> all(USES_SCHEMA, any(holds(CREATE_FUNCTION, SCHEMA), holds(CREATE_MODEL, SCHEMA)));
            case CREATE_CREDENTIAL -> holds(CREATE_STORAGE_CREDENTIAL, METASTORE);
            case CREATE_EXTERNAL_LOCATION -> holds(CREATE_EXTERNAL_LOCATION, METASTORE);
            case FINISH_STAGING -> all(USES_SCHEMA, holds(CREATE_TABLE, SCHEMA), holds(OWNER, self));
            case USE_CREDENTIAL -> any(ADMIN, holds(CREATE_EXTERNAL_LOCATION, self));
            case PLACE_TABLE -> target == Kind.METASTORE ? ADMIN : holds(CREATE_EXTERNAL_TABLE, self);
            case PLACE_VOLUME -> target == Kind.METASTORE ? ADMIN : holds(CREATE_EXTERNAL_VOLUME, self);
            case PLACE_STORAGE_ROOT -> target == Kind.METASTORE ? ADMIN : holds(CREATE_MANAGED_STORAGE, self);
            case VEND_READ -> mayGetKey(target, READ_KEY);
            case VEND_READ_WRITE -> mayGetKey(target, WRITE_KEY);
            case VEND_CREATE_TABLE -> target == Kind.METASTORE ? ADMIN : any(ADMIN, holds(CREATE_EXTERNAL_TABLE, self));
            case ADMINISTER,
                    CONTAIN_PRINCIPAL,
                    HAND_OVER,
                    READ_USERS,
                    CREATE_USER,
                    UPDATE_USER,
                    DELETE_USER,
                    RESET_IDENTITY,
                    CREATE_GROUP,
                    UPDATE_GROUP,
                    DELETE_GROUP,
                    CREATE_SERVICE,
                    UPDATE_SERVICE,
                    ROTATE_SECRET,
                    DELETE_SERVICE,
                    CREATE_PROVISIONING_TOKEN,
                    REVOKE_PROVISIONING_TOKEN -> ADMIN;
        };
    }

    /** Decides for a caller with these privileges and a token of this kind. */
    static Decision decide(Operation operation, Kind target, TokenKind token, EffectivePrivileges privileges) {
        if (!isWithinReach(token, operation, target)) {
            return new Decision.BeyondToken();
        }
        // An admin gave a provisioning token its rights by making it, so its service needs no privilege.
        return (token == TokenKind.PROVISIONING ? ANYONE : requirementFor(operation, target)).evaluate(privileges);
    }

    /** An operation that is not listed here is beyond every narrow token, so a new one is closed to them. */
    static boolean isWithinReach(TokenKind token, Operation operation, Kind target) {
        return switch (token) {
            case FULL -> true;
            case PROVISIONING -> PROVISIONS.contains(operation);
            case ACTING ->
                ENGINES_DO.contains(operation)
                        || (ENGINES_DO_TO_TABLES.contains(operation) && TABLES_AND_SCHEMAS.contains(target));
        };
    }

    /** Returns what a caller must hold to read the object's metadata, or to find it in a list. */
    private static Requirement maySee(Kind target) {
        int self = depthOf(target);
        Requirement seesMetadata = any(ADMIN, holds(BROWSE, CATALOG), controls(target));
        return switch (target) {
            case METASTORE -> ANYONE;
            case CATALOG -> any(seesMetadata, USES_CATALOG);
            case SCHEMA -> any(seesMetadata, USES_SCHEMA);
            case TABLE -> any(seesMetadata, all(USES_SCHEMA, any(holds(MODIFY, self), holds(SELECT, self))));
            case STAGING_TABLE -> rule(Operation.FINISH_STAGING, target);
            case VOLUME ->
                any(seesMetadata, all(USES_SCHEMA, any(holds(WRITE_VOLUME, self), holds(READ_VOLUME, self))));
            case FUNCTION, REGISTERED_MODEL -> any(seesMetadata, all(USES_SCHEMA, holds(EXECUTE, self)));
            case CREDENTIAL -> any(ADMIN, controls(target), holds(CREATE_EXTERNAL_LOCATION, self));
            case EXTERNAL_LOCATION ->
                any(
                        seesMetadata,
                        holds(CREATE_MANAGED_STORAGE, self),
                        holds(CREATE_EXTERNAL_VOLUME, self),
                        holds(CREATE_EXTERNAL_TABLE, self),
                        holds(WRITE_FILES, self),
                        holds(READ_FILES, self));
        };
    }

    /**
     * A caller controls an object if it owns or manages the object, or owns an ancestor, and may use every level above
     * that one.
     */
    private static Requirement controls(Kind target) {
        Requirement manages = holds(MANAGE, depthOf(target));
        return switch (target) {
            case METASTORE -> ADMIN;
            case CATALOG, CREDENTIAL, EXTERNAL_LOCATION -> manages;
            case SCHEMA -> any(holds(OWNER, CATALOG), all(USES_CATALOG, manages));
            case TABLE, STAGING_TABLE, VOLUME, FUNCTION, REGISTERED_MODEL ->
                any(holds(OWNER, CATALOG), all(USES_CATALOG, holds(OWNER, SCHEMA)), all(USES_SCHEMA, manages));
        };
    }

    /**
     * An admin gets keys for paths that no object holds, but never for an object. A key that writes can also read, so
     * it needs both privileges.
     */
    private static Requirement mayGetKey(Kind target, boolean write) {
        int self = depthOf(target);
        BiFunction<Privilege, Privilege, Requirement> access =
                (reads, writes) -> write ? all(holds(reads, self), holds(writes, self)) : holds(reads, self);
        return switch (target) {
            case TABLE -> all(USES_SCHEMA, access.apply(SELECT, MODIFY));
            case STAGING_TABLE -> rule(Operation.FINISH_STAGING, target);
            case VOLUME -> all(USES_SCHEMA, access.apply(READ_VOLUME, WRITE_VOLUME));
            case REGISTERED_MODEL -> all(USES_SCHEMA, access.apply(EXECUTE, MANAGE));
            case EXTERNAL_LOCATION -> any(ADMIN, access.apply(READ_FILES, WRITE_FILES));
            case METASTORE -> ADMIN;
            case CATALOG, SCHEMA, FUNCTION, CREDENTIAL ->
                throw new IllegalArgumentException("A " + target + " has no keys");
        };
    }

    private static int depthOf(Kind kind) {
        return kind.levels().size();
    }

    private static Requirement holds(Privilege privilege, int depth) {
        return new Requirement.Holds(privilege, depth);
    }

    private static Requirement all(Requirement... requirements) {
        return new Requirement.All(List.of(requirements));
    }

    private static Requirement any(Requirement... requirements) {
        return new Requirement.Any(List.of(requirements));
    }
}
