/** Volumes: governed folders of files that are not tables. */
@NullMarked
package io.keydesk.volume;

import org.jspecify.annotations.NullMarked;
