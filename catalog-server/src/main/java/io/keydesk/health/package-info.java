/** Compares the catalog with storage: one table's health, and the reconciliation of a whole catalog or schema. */
@NullMarked
package io.keydesk.health;

import org.jspecify.annotations.NullMarked;
