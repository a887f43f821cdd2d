/** Which tables were made from which. */
@NullMarked
package io.keydesk.lineage;

import org.jspecify.annotations.NullMarked;
