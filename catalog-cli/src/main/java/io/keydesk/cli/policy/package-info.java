/** These classes manage row filters and column masks, and show whom they restrict. */
@NullMarked
package io.keydesk.cli.policy;

import org.jspecify.annotations.NullMarked;
