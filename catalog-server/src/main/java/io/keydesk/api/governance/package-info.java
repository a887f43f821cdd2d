/** Keydesk's own routes: wire shapes, and no rules. */
@NullMarked
package io.keydesk.api.governance;

import org.jspecify.annotations.NullMarked;
