/** The Delta API's wire records. */
@NullMarked
package io.keydesk.spec.delta;

import org.jspecify.annotations.NullMarked;
