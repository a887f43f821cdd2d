/** Filtered copies: when one may be read, the leases under which workers build them, their Delta logs, and their deletion. */
@NullMarked
package io.keydesk.policy.copy;

import org.jspecify.annotations.NullMarked;
