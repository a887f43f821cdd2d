/** The language of row filters: its parser, its tree, and the two ways in which a tree is written out again. */
@NullMarked
package io.keydesk.policy.filter;

import org.jspecify.annotations.NullMarked;
