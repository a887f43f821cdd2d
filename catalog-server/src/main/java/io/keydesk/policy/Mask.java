package io.keydesk.policy;

/** A way to hide a column's values. The constants are in order from the strictest, and their names are stored. */
public enum Mask {
    NULL(".*"),
    REDACT("string"),
    HASH("string|binary|int|bigint"),
    LAST_4("string"),
    YEAR("date|timestamp|timestamp_ntz");

    private final String types;

    Mask(String types) {
        this.types = types;
    }

    /** Tells whether the mask can give a value of this type, which is spelled as {@code PlainTypes} does. */
    boolean suits(String type) {
        return this == NULL || type.matches(types);
    }

    String suitedTypes() {
        return types.replace("|", ", ");
    }
}
