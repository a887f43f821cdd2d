/** External, managed and staging tables, and their columns. */
@NullMarked
package io.keydesk.table;

import org.jspecify.annotations.NullMarked;
