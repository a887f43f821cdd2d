package io.keydesk.api.http;

import io.keydesk.domain.Spelling;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Query parameters, of which an empty one counts as none. */
public final class Parameters {
    public static final String BASE = "/api/keydesk/v1";

    private Parameters() {}

    public static <T> @Nullable T read(@Nullable String text, Function<String, T> parser) {
        return text == null || text.isEmpty() ? null : parser.apply(text);
    }

    /** An offset's plus sign arrives as a space unless it was encoded. */
    public static @Nullable Instant time(String name, @Nullable String text) {
        return read(text, given -> Spelling.time(name, given.replace(' ', '+')));
    }
}
