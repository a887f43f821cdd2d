package io.keydesk.access;

/** What a caller can ask to do with a target. The names are the audit trail's actions, so they do not change. */
public enum Operation {
    /** Finds the target in order to list what the caller may see of it, which may be nothing. */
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
    CREATE_CREDENTIAL,
    CREATE_EXTERNAL_LOCATION,

    /** Turns a staging table into a table. */
    FINISH_STAGING,
    /** Puts a credential behind an external location. */
    USE_CREDENTIAL,

    // For a path, the target is the table or external location that holds it, or else the metastore.
    PLACE_TABLE,
    PLACE_STORAGE_ROOT,
    VEND_READ,
    VEND_READ_WRITE,
    VEND_CREATE_TABLE,

    READ_USERS,
    CREATE_USER,
    DELETE_USER,
    RESET_IDENTITY
}
