/** GRANT, REVOKE and the grants table. */
@NullMarked
package io.keydesk.grant;

import org.jspecify.annotations.NullMarked;
