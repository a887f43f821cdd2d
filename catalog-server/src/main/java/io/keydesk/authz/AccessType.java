package io.keydesk.authz;

import io.keydesk.core.Kind;
import java.util.List;

/**
 * An access type is what the access reports ask about. Each stands for an operation, so a report and a request cannot
 * disagree.
 */
public enum AccessType {
    READ,
    WRITE,
    MANAGE;

    /** Tells whether this access is left to someone whom these row filters and column masks restrict. Such a caller cannot write. */
    public boolean isLeftBy(List<?> policies) {
        return this != WRITE || policies.isEmpty();
    }

    /** Returns the operation that this type of access means for an object of this kind. */
    public Operation on(Kind kind) {
        return switch (this) {
            case READ ->
                switch (kind) {
                    case TABLE, STAGING_TABLE, VOLUME, REGISTERED_MODEL, EXTERNAL_LOCATION -> Operation.VEND_READ;
                    case CATALOG, SCHEMA, FUNCTION, CREDENTIAL -> Operation.GET;
                    case METASTORE -> Operation.READ_GRANTS;
                };
            case WRITE ->
                switch (kind) {
                    // MODIFY without SELECT gets no key, but can commit, and so can remove every row.
                    case TABLE -> Operation.COMMIT;
                    case STAGING_TABLE, VOLUME, REGISTERED_MODEL, EXTERNAL_LOCATION -> Operation.VEND_READ_WRITE;
                    case METASTORE -> Operation.CREATE_CATALOG;
                    case CATALOG -> Operation.CREATE_SCHEMA;
                    case SCHEMA -> Operation.CREATE_TABLE;
                    case FUNCTION, CREDENTIAL -> Operation.UPDATE;
                };
            case MANAGE -> Operation.CHANGE_GRANTS;
        };
    }
}
