/** Row filters and column masks: setting them, resolving them for a caller, and keeping them from being shed. */
@NullMarked
package io.keydesk.policy;

import org.jspecify.annotations.NullMarked;
