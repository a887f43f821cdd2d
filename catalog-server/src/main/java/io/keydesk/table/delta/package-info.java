/** Delta logs, through Delta Kernel. */
@NullMarked
package io.keydesk.table.delta;

import org.jspecify.annotations.NullMarked;
