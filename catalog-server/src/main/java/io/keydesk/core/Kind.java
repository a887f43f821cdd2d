package io.keydesk.core;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The kinds of object that can be secured. */
public enum Kind {
    METASTORE,
    CATALOG,
    SCHEMA,
    TABLE,
    /** A folder reserved for a managed table that does not exist yet. It has an id, and holds no name. */
    STAGING_TABLE,
    VOLUME,
    FUNCTION,
    REGISTERED_MODEL,
    EXTERNAL_LOCATION,
    CREDENTIAL;

    /** Reads a securable type, as the permissions routes spell it. */
    public static Kind parse(String text) {
        if (text.equalsIgnoreCase("storage_credential")) {
            return CREDENTIAL;
        }
        return TextFormats.parse(
                Stream.of(values()).filter(kind -> kind != STAGING_TABLE).toList(), "securable type", text);
    }

    /** Returns the kinds that the parts of a full name stand for, outermost first. */
    public List<Kind> levels() {
        return switch (this) {
            case METASTORE -> List.of();
            case CATALOG, EXTERNAL_LOCATION, CREDENTIAL -> List.of(this);
            case SCHEMA -> List.of(CATALOG, this);
            case TABLE, STAGING_TABLE, VOLUME, FUNCTION, REGISTERED_MODEL -> List.of(CATALOG, SCHEMA, this);
        };
    }

    /** Tells whether an object of this kind is a catalog, or lies in one. */
    public boolean isInCatalog() {
        return levels().contains(CATALOG);
    }

    /** Returns the kind whose names this kind competes for. Siblings in one name space cannot share a name. */
    public Kind nameSpace() {
        return this == STAGING_TABLE ? TABLE : this;
    }

    public Failure notFound(String name) {
        ErrorCode code = switch (this) {
            case CATALOG -> ErrorCode.CATALOG_NOT_FOUND;
            case SCHEMA -> ErrorCode.SCHEMA_NOT_FOUND;
            case TABLE, STAGING_TABLE -> ErrorCode.TABLE_NOT_FOUND;
            case METASTORE, VOLUME, FUNCTION, REGISTERED_MODEL, EXTERNAL_LOCATION, CREDENTIAL -> ErrorCode.NOT_FOUND;
        };
        return new Failure(code, title() + " not found: " + name);
    }

    public Failure alreadyExists(String name) {
        ErrorCode code = switch (this) {
            case METASTORE, REGISTERED_MODEL -> ErrorCode.ALREADY_EXISTS;
            case VOLUME, FUNCTION -> ErrorCode.RESOURCE_ALREADY_EXISTS;
            case CATALOG -> ErrorCode.CATALOG_ALREADY_EXISTS;
            case SCHEMA -> ErrorCode.SCHEMA_ALREADY_EXISTS;
            case TABLE, STAGING_TABLE -> ErrorCode.TABLE_ALREADY_EXISTS;
            case EXTERNAL_LOCATION -> ErrorCode.EXTERNAL_LOCATION_ALREADY_EXISTS;
            case CREDENTIAL -> ErrorCode.STORAGE_CREDENTIAL_ALREADY_EXISTS;
        };
        return new Failure(code, title() + " already exists: " + name);
    }

    /** Returns the kind as words in a sentence, such as "external location". */
    public String noun() {
        return toString().replace('_', ' ');
    }

    private String title() {
        return name().charAt(0) + noun().substring(1);
    }

    /** Returns the kind as Unity Catalog spells it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
