/** Catalogs, schemas, storage credentials and external locations, and the life cycle that all named objects share. */
@NullMarked
package io.keydesk.namespace;

import org.jspecify.annotations.NullMarked;
