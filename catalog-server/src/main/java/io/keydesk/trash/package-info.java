/** Dropped objects: restoring them, and deleting their files when their time is up. */
@NullMarked
package io.keydesk.trash;

import org.jspecify.annotations.NullMarked;
