package io.keydesk.authz;

import io.keydesk.core.AuditAction;

/**
 * An operation is what a caller can ask to do with a target. The names are the audit trail's actions, so they do not
 * change.
 */
public enum Operation implements AuditAction {
    /** No route asks for this, since {@link Gate#lookUp} refuses nobody. The audit trail's filter still takes its name. */
    LOOK_UP,
    GET,
    UPDATE,
    DROP,
    CHANGE_OWNER,
    CHANGE_GRANTS,
    READ_GRANTS,

    // The target of a create is the parent.
    CREATE_CATALOG,
    CREATE_SCHEMA,
    CREATE_TABLE,
    CREATE_STAGING_TABLE,
    CREATE_VOLUME,
    CREATE_FUNCTION,
    CREATE_MODEL,
    CREATE_CREDENTIAL,
    CREATE_EXTERNAL_LOCATION,

    // The target of these is the model.
    CREATE_MODEL_VERSION,
    UPDATE_MODEL_VERSION,
    FINALIZE_MODEL_VERSION,
    DROP_MODEL_VERSION,

    RENAME_TABLE,
    COMMIT,
    READ_COMMITS,
    /** This reads a table's columns from its log. */
    REFRESH,
    /** This turns a staging table into a table. */
    FINISH_STAGING,
    /**
     * This covers what reaches beyond any one object: another principal's retained files, shared storage, or choosing a
     * table's id.
     */
    ADMINISTER,
    /** This puts a credential behind an external location. */
    USE_CREDENTIAL,

    // For a path, the target is the table or external location that holds it, or else the metastore.
    PLACE_TABLE,
    PLACE_VOLUME,
    PLACE_STORAGE_ROOT,
    VEND_READ,
    VEND_READ_WRITE,
    VEND_CREATE_TABLE,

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
    REVOKE_PROVISIONING_TOKEN,
    RESTORE,
    PURGE,
    CHECK_HEALTH,
    /** This tries a folder with real keys. Its target is the external location that holds the folder, or else the metastore. */
    CHECK_STORAGE,
    RECONCILE,
    APPLY_RECONCILIATION,
    /** This asks which repository has claimed a schema. */
    CHECK_PRODUCT,
    CLAIM_PRODUCT,
    RELEASE_PRODUCT,
    REGISTER_CONTRACT,
    RECORD_LINEAGE,

    READ_TAGS,
    /** This sets or removes a tag. The target of a column's is its table. */
    APPLY_TAG,
    REQUEST_ACCESS,
    APPROVE_ACCESS_REQUEST,
    DENY_ACCESS_REQUEST,
    /** Anyone may do this, to a request of their own. */
    WITHDRAW_ACCESS_REQUEST,
    CONTAIN_PRINCIPAL,
    HAND_OVER,
    /** This creates or replaces a row filter or a column mask. */
    SET_POLICY,
    DELETE_POLICY,
    /** This opens the folder of a table that was dropped under a policy. Its target is the object on which the policy stands. */
    RELEASE_FOLDER,
    /** This is all that a filter worker does. */
    BUILD_FILTERED_COPY,
    DELETE_FILTERED_COPY,

    // The server records the rest of its own accord. Only the last two have a caller, and any caller may do those.
    EXPIRE_STAGING_TABLE,
    FINISH_PURGE,
    SIGN_IN,
    BIND_IDENTITY,
    CLAIM_GROUPS,
    ADD_ADMIN,
    REMOVE_ADMIN,

    ISSUE_TOKEN,
    REVOKE_TOKEN
}
