/** Finds objects by their words. */
@NullMarked
package io.keydesk.search;

import org.jspecify.annotations.NullMarked;
