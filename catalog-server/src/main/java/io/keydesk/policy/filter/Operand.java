package io.keydesk.policy.filter;

import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** A value in a row filter. It is stored as JSON, so the names of these records and of their components must not change. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
public sealed interface Operand {
    enum Form {
        STRING,
        NUMBER,
        BOOLEAN,
        DATE,
        TIMESTAMP
    }

    record ColumnName(String name) implements Operand {}

    /** @param text without quotation marks and escapes */
    record Literal(Form form, String text) implements Operand {}

    record CurrentUser() implements Operand {}
}
