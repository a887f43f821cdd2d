/** The Spark application that builds filtered copies. It holds no key of its own, and works only under the server's leases. */
@NullMarked
package io.keydesk.worker;

import org.jspecify.annotations.NullMarked;
