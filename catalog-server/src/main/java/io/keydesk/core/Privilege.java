package io.keydesk.core;

import static java.util.stream.Collectors.joining;

import java.util.stream.Stream;

/** What can be granted. The database stores ownership as a privilege too, but it is transferred and never granted. */
public enum Privilege {
    OWNER,
    CREATE_CATALOG,
    USE_CATALOG,
    CREATE_SCHEMA,
    USE_SCHEMA,
    CREATE_TABLE,
    SELECT,
    MODIFY,
    CREATE_FUNCTION,
    EXECUTE,
    CREATE_VOLUME,
    READ_VOLUME,
    WRITE_VOLUME,
    CREATE_MODEL,
    CREATE_EXTERNAL_LOCATION,
    READ_FILES,
    WRITE_FILES,
    CREATE_EXTERNAL_TABLE,
    CREATE_EXTERNAL_VOLUME,
    CREATE_MANAGED_STORAGE,
    CREATE_STORAGE_CREDENTIAL,
    MANAGE,
    BROWSE,
    ALL_PRIVILEGES,
    READ_AUDIT,
    IMPERSONATE,
    EXTERNAL_USE_SCHEMA,
    APPLY_TAG,
    BUILD_FILTERED_COPIES;

    /** Reads a privilege that is to be granted on, or revoked from, an object of this kind. */
    public static Privilege parseFor(Kind kind, String text) {
        Privilege privilege = TextFormats.parse(Privilege.class, "privilege", text);
        if (privilege == OWNER) {
            throw Failure.invalid("OWNER cannot be granted or revoked. Set owner in a PATCH of the object.");
        }
        if (!privilege.grantableOn(kind)) {
            throw Failure.invalid(privilege + " means nothing on type " + kind + ". Use one of: "
                    + Stream.of(values())
                            .filter(other -> other.grantableOn(kind) && !other.isOnlyRecorded())
                            .map(Privilege::toString)
                            .collect(joining(", "))
                    + ".");
        }
        return privilege;
    }

    public boolean grantableOn(Kind kind) {
        boolean container = kind == Kind.CATALOG || kind == Kind.SCHEMA;
        return switch (this) {
            case OWNER -> false;
            case CREATE_CATALOG, CREATE_STORAGE_CREDENTIAL, READ_AUDIT, IMPERSONATE, BUILD_FILTERED_COPIES ->
                kind == Kind.METASTORE;
            case CREATE_EXTERNAL_LOCATION -> kind == Kind.METASTORE || kind == Kind.CREDENTIAL;
            case USE_CATALOG, CREATE_SCHEMA -> kind == Kind.CATALOG;
            case USE_SCHEMA, CREATE_TABLE, CREATE_FUNCTION, CREATE_VOLUME, CREATE_MODEL -> container;
            case EXTERNAL_USE_SCHEMA -> container;
            case APPLY_TAG -> container || kind == Kind.TABLE || kind == Kind.VOLUME;
            case EXECUTE -> container || kind == Kind.FUNCTION || kind == Kind.REGISTERED_MODEL;
            case READ_VOLUME, WRITE_VOLUME -> container || kind == Kind.VOLUME;
            case SELECT, MODIFY -> container || kind == Kind.TABLE;
            case READ_FILES, WRITE_FILES, CREATE_EXTERNAL_TABLE, CREATE_EXTERNAL_VOLUME, CREATE_MANAGED_STORAGE ->
                kind == Kind.EXTERNAL_LOCATION;
            case BROWSE -> kind == Kind.CATALOG || kind == Kind.EXTERNAL_LOCATION;
            case MANAGE, ALL_PRIVILEGES -> kind != Kind.METASTORE && kind != Kind.STAGING_TABLE;
        };
    }

    /**
     * Tells whether a grant of this privilege gives nothing, and is only recorded for the scripts that make it and read it back.
     * Databricks demands EXTERNAL USE SCHEMA of engines other than its own. Every engine is such a one here, so the policy never does.
     */
    public boolean isOnlyRecorded() {
        return this == EXTERNAL_USE_SCHEMA;
    }

    /** Tells whether only a service can hold this privilege, and only by a grant to itself. Each reaches past the grants on tables. */
    public boolean isOnlyForServices() {
        return this == IMPERSONATE || this == BUILD_FILTERED_COPIES;
    }

    /** Returns the privilege as Unity Catalog spells it. */
    @Override
    public String toString() {
        return name().replace('_', ' ');
    }
}
