/** Functions, which the catalog keeps for engines to run. */
@NullMarked
package io.keydesk.function;

import org.jspecify.annotations.NullMarked;
