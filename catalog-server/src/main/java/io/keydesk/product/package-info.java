/** Data products and their contracts. */
@NullMarked
package io.keydesk.product;

import org.jspecify.annotations.NullMarked;
