package io.keydesk.clients;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads examples from the docs, so that a test tries what a reader would paste. */
final class Manual {
    private Manual() {}

    /** The first code block after a heading. */
    static String block(String page, String heading) throws IOException {
        Matcher block = Pattern.compile("(?sm)^#+ " + Pattern.quote(heading) + "$.*?^```\\w+\n(.*?)^```")
                .matcher(Files.readString(Path.of("docs", page)));
        if (!block.find()) {
            throw new AssertionError(page + " has no code block under " + heading);
        }
        return block.group(1);
    }
}
