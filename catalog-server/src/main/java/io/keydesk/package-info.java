/** The server's entry point. docs/architecture.md says which package may import which. */
@NullMarked
package io.keydesk;

import org.jspecify.annotations.NullMarked;
