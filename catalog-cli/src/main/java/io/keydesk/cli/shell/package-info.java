/** What every command shares: options, the saved login, and the terminal. */
@NullMarked
package io.keydesk.cli.shell;

import org.jspecify.annotations.NullMarked;
