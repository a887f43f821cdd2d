/** Token exchange and logout. */
@NullMarked
package io.keydesk.api.auth;

import org.jspecify.annotations.NullMarked;
