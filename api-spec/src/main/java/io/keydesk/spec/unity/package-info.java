/** The Unity Catalog API on the wire. A request field that is not {@code @Nullable} is required. Enums travel as text, because they are read in any spelling. Times are epoch milliseconds. */
@NullMarked
package io.keydesk.spec.unity;

import org.jspecify.annotations.NullMarked;
