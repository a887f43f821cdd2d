/** The everyday commands on objects and principals. */
@NullMarked
package io.keydesk.cli.objects;

import org.jspecify.annotations.NullMarked;
