/** The token route's wire records. */
@NullMarked
package io.keydesk.spec.auth;

import org.jspecify.annotations.NullMarked;
