/** A catalog's grants as a file. */
@NullMarked
package io.keydesk.cli.grantfile;

import org.jspecify.annotations.NullMarked;
