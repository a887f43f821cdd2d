/** Columns and their types, as Spark SQL and Delta spell them. */
@NullMarked
package io.keydesk.table.column;

import org.jspecify.annotations.NullMarked;
