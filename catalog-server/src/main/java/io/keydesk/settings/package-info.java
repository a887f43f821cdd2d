/** The settings under {@code keydesk}, checked before anything starts. */
@NullMarked
package io.keydesk.settings;

import org.jspecify.annotations.NullMarked;
