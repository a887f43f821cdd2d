/** Measures a catalog server over HTTP, and checks every answer. */
@NullMarked
package io.keydesk.bench;

import org.jspecify.annotations.NullMarked;
