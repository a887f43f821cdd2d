/** Names, paths, privileges and errors: immutable values that know nothing of Spring. */
@NullMarked
package io.keydesk.domain;

import org.jspecify.annotations.NullMarked;
