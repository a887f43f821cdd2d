/** Imports from other catalogs. They register what is there, and copy no data. */
@NullMarked
package io.keydesk.cli.moving;

import org.jspecify.annotations.NullMarked;
