/** Keydesk's own routes on the wire. Times are ISO-8601 in UTC, with six decimals, so they sort as text. */
@NullMarked
package io.keydesk.spec.governance;

import org.jspecify.annotations.NullMarked;
