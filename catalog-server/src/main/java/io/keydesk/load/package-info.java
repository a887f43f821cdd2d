/** Limits that keep one kind of work, or one slow dependency, from taking the whole server. */
@NullMarked
package io.keydesk.load;

import org.jspecify.annotations.NullMarked;
