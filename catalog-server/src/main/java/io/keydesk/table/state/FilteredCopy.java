package io.keydesk.table.state;

import java.util.UUID;

/**
 * What a restricted caller is shown in the place of a table's own state.
 *
 * @param state has the table's columns and comment, and none of its properties, commits or pointers, since those can hold values
 */
public record FilteredCopy(UUID id, TableState state) {}
