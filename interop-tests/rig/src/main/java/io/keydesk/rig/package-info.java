/** Real parts on loopback, for the tests and the demo. */
@NullMarked
package io.keydesk.rig;

import org.jspecify.annotations.NullMarked;
