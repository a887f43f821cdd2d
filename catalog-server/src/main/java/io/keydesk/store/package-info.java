/** The database: JPA entities and repositories, which stay inside this package, and the clock. Methods that write run inside the clock's transaction. */
@NullMarked
package io.keydesk.store;

import org.jspecify.annotations.NullMarked;
