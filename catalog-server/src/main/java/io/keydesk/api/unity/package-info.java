/** The Unity Catalog API: wire shapes and error rendering, and no rules. */
@NullMarked
package io.keydesk.api.unity;

import org.jspecify.annotations.NullMarked;
