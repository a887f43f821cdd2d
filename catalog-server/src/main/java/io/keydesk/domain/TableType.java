package io.keydesk.domain;

/** Who chose a table's folder: the server or the client. */
public enum TableType {
    MANAGED,
    EXTERNAL
}
