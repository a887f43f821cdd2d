/** Grants, reports and keys. */
@NullMarked
package io.keydesk.cli.access;

import org.jspecify.annotations.NullMarked;
