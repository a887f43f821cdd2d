/** From a token to a caller, the gate that every use case passes, and the policy that it asks. */
@NullMarked
package io.keydesk.access;

import org.jspecify.annotations.NullMarked;
