/** The walk-through that {@code bin/demo} runs. */
@NullMarked
package io.keydesk.demo;

import org.jspecify.annotations.NullMarked;
