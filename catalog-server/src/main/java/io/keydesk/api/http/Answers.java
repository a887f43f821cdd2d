package io.keydesk.api.http;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;

/** Answers that several protocols give. */
public final class Answers {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private Answers() {}

    /** What Unity Catalog says to a delete. */
    public static ResponseEntity<String> deleted() {
        return ResponseEntity.ok().contentType(MediaType.TEXT_PLAIN).body("200 OK");
    }

    /** ISO-8601 at a fixed width, so that times sort as text. */
    public static String time(Instant time) {
        return TIME.format(time);
    }
}
