/** OpenLineage's events. */
@NullMarked
package io.keydesk.spec.openlineage;

import org.jspecify.annotations.NullMarked;
