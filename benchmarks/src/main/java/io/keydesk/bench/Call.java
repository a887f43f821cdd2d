package io.keydesk.bench;

import java.util.function.Predicate;
import org.apache.hc.core5.http.ClassicHttpRequest;
import tools.jackson.databind.JsonNode;

/**
 * A request that is ready to send, and what its answer must be. Threads may share one.
 *
 * @param wanted the right answer, in words
 * @param quick applied to the body of every answer
 * @param full applied to the answers that are parsed
 */
record Call(ClassicHttpRequest request, String wanted, Predicate<String> quick, Predicate<JsonNode> full) {
    /** A call that prepares or cleans up, for which any 200 will do. */
    static Call plain(ClassicHttpRequest request) {
        return new Call(request, "a success", body -> true, json -> true);
    }

    /** Whether the first field of this quoted name has this value, as JSON spells it. */
    static boolean has(String body, String name, String value) {
        int at = body.indexOf(name);
        return at >= 0 && valueAt(body, at + name.length(), value);
    }

    /** Whether this value follows the name that ends at {@code from}. */
    static boolean valueAt(String body, int from, String value) {
        int at = from;
        while (at < body.length() && (body.charAt(at) == ':' || body.charAt(at) == ' ')) {
            at++;
        }
        int end = at + value.length();
        return body.startsWith(value, at) && end < body.length() && !Character.isDigit(body.charAt(end));
    }

    static String quoted(String text) {
        return '"' + text + '"';
    }

    RunFailed failed(String what) {
        return new RunFailed(
                request.getMethod() + " " + request.getPath() + " should give " + wanted + ", but " + what);
    }
}
