/** Who may use which folder, the keys that open one, and the server's own access to files. */
@NullMarked
package io.keydesk.storage;

import org.jspecify.annotations.NullMarked;
