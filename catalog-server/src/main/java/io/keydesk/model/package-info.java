/** Registered models and their versions. */
@NullMarked
package io.keydesk.model;

import org.jspecify.annotations.NullMarked;
