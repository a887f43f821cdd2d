/** Iceberg tables and views. The catalog holds one pointer to the current metadata file, and moves it by check-and-put. */
@NullMarked
package io.keydesk.table.iceberg;

import org.jspecify.annotations.NullMarked;
