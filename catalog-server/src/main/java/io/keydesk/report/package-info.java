/** Answers for auditors: who holds what, who could do what, and who did. */
@NullMarked
package io.keydesk.report;

import org.jspecify.annotations.NullMarked;
