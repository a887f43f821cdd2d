package io.keydesk.domain;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;

/** Reads the words of a closed vocabulary in any letter case, with spaces or underscores. */
public final class Spelling {
    private static final Pattern UUID_FORM = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private Spelling() {}

    /** ISO-8601 at a fixed width, so that times sort as text. */
    public static String format(Instant time) {
        return TIME.format(time);
    }

    public static <E extends Enum<E>> E parse(Class<E> type, String field, String text) {
        return parse(List.of(type.getEnumConstants()), field, text);
    }

    public static <E extends Enum<E>> E parse(List<E> known, String field, String text) {
        String wanted = Name.fold(text.strip()).replace(' ', '_');
        return known.stream()
                .filter(word -> word.name().toLowerCase(Locale.ROOT).equals(wanted))
                .findFirst()
                .orElseThrow(() -> Failure.invalid("Unknown " + field + " " + Failure.quote(text) + ". Use one of: "
                        + known.stream().map(E::toString).collect(joining(", ")) + "."));
    }

    public static boolean isUuid(String text) {
        return UUID_FORM.matcher(text).matches();
    }

    public static UUID uuid(String field, String text) {
        if (!isUuid(text)) {
            throw Failure.invalid(field + " " + Failure.quote(text) + " is not a UUID.");
        }
        return UUID.fromString(text);
    }

    /** An ISO-8601 time with an offset, or a date, which means its first moment in UTC. */
    public static Instant time(String field, String text) {
        try {
            if (text.matches("\\d{4}-.*")) {
                Instant time = text.contains("T")
                        ? OffsetDateTime.parse(text).toInstant()
                        : LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC).toInstant();
                return time.truncatedTo(ChronoUnit.MICROS);
            }
        } catch (DateTimeParseException e) {
            throw notATime(field, text);
        }
        throw notATime(field, text);
    }

    private static Failure notATime(String field, String text) {
        return Failure.invalid(
                field + " " + Failure.quote(text) + " is not an ISO-8601 time such as 2030-01-31T18:00:00Z.");
    }
}
