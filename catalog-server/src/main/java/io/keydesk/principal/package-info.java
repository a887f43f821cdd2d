/** The people who may sign in. */
@NullMarked
package io.keydesk.principal;

import org.jspecify.annotations.NullMarked;
