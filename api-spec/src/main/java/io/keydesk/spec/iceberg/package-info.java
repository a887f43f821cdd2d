/** The simple wire records of the Iceberg REST API. Iceberg's own library reads metadata, requirements and updates. */
@NullMarked
package io.keydesk.spec.iceberg;

import org.jspecify.annotations.NullMarked;
