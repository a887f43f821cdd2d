package io.keydesk.domain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.net.URLDecoder;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A folder in storage, in canonical form. Every spelling of one folder gives equal values, and no value holds a
 * character that a session policy would read as a wildcard or a variable.
 */
public final class StoragePath {
    /** Under a storage root, the folder in which the server chooses managed locations. */
    public static final String MANAGED_FOLDER = "__unitystorage";

    private static final int MAX_BYTES = 1024;
    private static final Pattern URL_FORM =
            Pattern.compile("([A-Za-z][A-Za-z0-9+.-]*):(?://([^/]*))?(/.*)?", Pattern.DOTALL);
    private static final Pattern BUCKET = Pattern.compile("[a-z0-9][a-z0-9._-]{1,220}[a-z0-9]");
    private static final Pattern AZURE_CONTAINER = Pattern.compile("[a-z0-9][a-z0-9-]*@[a-z0-9][a-z0-9.-]*");
    private static final String WRITTEN_ESCAPED = " \"#%<>[]^`{|}";

    private final String scheme;
    private final String authority;
    private final List<String> segments;
    /** What is compared. */
    private final String canonical;

    private @Nullable String url;

    private StoragePath(String scheme, String authority, List<String> segments) {
        this.scheme = scheme;
        this.authority = authority;
        this.segments = List.copyOf(segments);
        this.canonical = (scheme.equals("abfs") ? "abfss" : scheme) + "://" + authority + "/" + prefix();
    }

    /** Reads a URL, in which percent escapes count, or an absolute local path, in which they do not. */
    public static StoragePath parse(String text) {
        if (text.startsWith("/")) {
            return of("file", "", Stream.of(text.split("/", -1)), text);
        }
        Matcher url = URL_FORM.matcher(text);
        if (!url.matches()) {
            throw refuse(text, "must be a URL such as s3://bucket/folder, or an absolute local path");
        }
        String authority = requireNonNullElse(url.group(2), "");
        if (authority.contains(":")) {
            // Not quoted: what stands before an @ may be a password.
            throw Failure.invalid("A location must not contain a port, a user or a password.");
        }
        if (text.contains(" ") || text.contains("#")) {
            throw refuse(text, "must spell a space as %20 and # as %23");
        }
        String scheme = switch (url.group(1)) {
            case "s3", "s3a", "s3n" -> "s3";
            case "file", "gs", "abfs", "abfss" -> url.group(1);
            default -> throw refuse(text, "must begin with s3://, gs://, abfs://, abfss:// or file://");
        };
        if (scheme.equals("file")) {
            if (!authority.isEmpty() && !authority.equals("localhost")) {
                throw refuse(text, "must not name a host: a local folder is file:///folder");
            }
            authority = "";
        } else if (!(scheme.startsWith("abfs") ? AZURE_CONTAINER : BUCKET)
                .matcher(authority)
                .matches()) {
            throw refuse(text, "does not name a valid bucket or container");
        }
        String path = requireNonNullElse(url.group(3), "");
        return of(scheme, authority, Stream.of(path.split("/", -1)).map(segment -> decode(segment, text)), text);
    }

    /** Reads a location as Iceberg's clients do, to whom a percent sign is a character and two slashes are not one. */
    public static StoragePath parseLiteral(String text) {
        if (text.startsWith("s3") && text.indexOf("//") != text.lastIndexOf("//")) {
            throw refuse(text, "must not contain two slashes in a row");
        }
        return parse(
                text.startsWith("/")
                        ? text
                        : text.replace("%", "%25").replace(" ", "%20").replace("#", "%23"));
    }

    /** The inverse of {@link #key}. */
    public static StoragePath ofKey(byte[] key) {
        return parseLiteral(new String(key, UTF_8));
    }

    private static StoragePath of(String scheme, String authority, Stream<String> parts, String text) {
        List<String> segments = parts.filter(segment -> !segment.isEmpty()).toList();
        for (String segment : segments) {
            // MinIO trims white space before it looks for dot segments, and reads a backslash as a slash.
            if (segment.strip().equals(".") || segment.strip().equals("..")) {
                throw refuse(text, "must not contain the dot segments . and ..");
            }
            if (segment.codePoints().anyMatch(c -> "*?$\\/".indexOf(c) >= 0 || !Text.isPrintable(c))) {
                throw refuse(text, "must not contain *, ?, $, a backslash, an escaped slash or a control character");
            }
        }
        StoragePath path = new StoragePath(scheme, authority, segments);
        if (path.key().length > MAX_BYTES) {
            throw refuse(text, "is longer than the limit of 1,024 bytes");
        }
        return path;
    }

    private static String decode(String segment, String text) {
        try {
            String decoded = URLDecoder.decode(segment.replace("+", "%2B"), UTF_8);
            if (decoded.indexOf('\uFFFD') < 0) {
                return decoded;
            }
        } catch (IllegalArgumentException e) {
            throw refuse(text, "must spell a percent sign as %25");
        }
        throw refuse(text, "holds a percent escape that is not UTF-8");
    }

    private static Failure refuse(String text, String why) {
        // What follows a ? may be a signature.
        return Failure.invalid("The location " + Failure.quote(text.replaceFirst("(?s)\\?.*", "?")) + " " + why + ".");
    }

    public StoragePath resolve(String... more) {
        return of(
                scheme,
                authority,
                Stream.concat(segments.stream(), Stream.of(more)),
                this + "/" + String.join("/", more));
    }

    /** What follows the last slash of a file's path or URL. */
    public static String lastPart(String file) {
        return file.substring(file.lastIndexOf('/') + 1);
    }

    /** A root is its own parent. */
    public StoragePath parent() {
        return new StoragePath(scheme, authority, segments.subList(0, Math.max(0, segments.size() - 1)));
    }

    /** The relative path of something inside this folder. */
    public String pathTo(StoragePath inside) {
        return String.join("/", inside.segments.subList(segments.size(), inside.segments.size()));
    }

    /** The URL without escapes, as {@link #parseLiteral} reads it. */
    public String literal() {
        return scheme + "://" + authority
                + segments.stream().map(segment -> "/" + segment).collect(joining());
    }

    public boolean isLocal() {
        return scheme.equals("file");
    }

    public boolean isS3() {
        return scheme.equals("s3");
    }

    /** Whether this is a whole bucket or file system. */
    public boolean isRoot() {
        return segments.isEmpty();
    }

    public String bucket() {
        return authority;
    }

    /** What the keys of the objects in this folder begin with: empty for a whole bucket, else ending in a slash. */
    public String prefix() {
        return segments.isEmpty() ? "" : String.join("/", segments) + "/";
    }

    /** Whether the other folder is this one or lies inside it. */
    public boolean contains(StoragePath other) {
        return other.canonical.startsWith(canonical);
    }

    public boolean overlaps(StoragePath other) {
        return contains(other) || other.contains(this);
    }

    /** This folder and all that contain it. */
    public List<StoragePath> withAncestors() {
        return IntStream.rangeClosed(0, segments.size())
                .mapToObj(depth -> new StoragePath(scheme, authority, segments.subList(0, depth)))
                .toList();
    }

    /** What the store compares. It ends in a slash, so one key begins with another only if that folder contains it. */
    public byte[] key() {
        return canonical.getBytes(UTF_8);
    }

    /** The first key after all that begin with this folder's: its final slash, raised by one. */
    public byte[] endKey() {
        byte[] end = key();
        end[end.length - 1]++;
        return end;
    }

    public List<byte[]> ancestorKeys() {
        return withAncestors().stream().map(StoragePath::key).toList();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StoragePath path && canonical.equals(path.canonical);
    }

    @Override
    public int hashCode() {
        return canonical.hashCode();
    }

    /** The folder as a URL, without a final slash. */
    @Override
    public String toString() {
        if (url == null) {
            StringBuilder text = new StringBuilder(scheme).append("://").append(authority);
            for (String segment : segments) {
                text.append('/');
                segment.codePoints().forEach(c -> text.append(escaped(c)));
            }
            url = isLocal() && isRoot() ? text + "/" : text.toString();
        }
        return url;
    }

    private static String escaped(int codePoint) {
        String text = Character.toString(codePoint);
        return WRITTEN_ESCAPED.indexOf(codePoint) >= 0 || Character.isSpaceChar(codePoint)
                ? HexFormat.of().withPrefix("%").withUpperCase().formatHex(text.getBytes(UTF_8))
                : text;
    }
}
