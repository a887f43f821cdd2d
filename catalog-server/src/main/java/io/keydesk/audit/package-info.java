/** The audit trail: one row for every change, vend and denial. */
@NullMarked
package io.keydesk.audit;

import org.jspecify.annotations.NullMarked;
