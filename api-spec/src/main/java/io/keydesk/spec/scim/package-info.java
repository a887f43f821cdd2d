/** SCIM 2.0 users on the wire (RFC 7643 and 7644). Unset fields are left out. */
@NullMarked
package io.keydesk.spec.scim;

import org.jspecify.annotations.NullMarked;
