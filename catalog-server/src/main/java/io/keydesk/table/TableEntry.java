package io.keydesk.table;

import io.keydesk.domain.TableState;
import io.keydesk.namespace.Entry;

/** A table with its columns and properties. */
public record TableEntry(Entry entry, TableState state) {}
