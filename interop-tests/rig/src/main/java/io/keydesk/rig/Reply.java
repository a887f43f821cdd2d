package io.keydesk.rig;

import java.net.http.HttpHeaders;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An HTTP answer. */
public record Reply(int status, String text, HttpHeaders headers) {
    public JsonNode json() {
        return JsonMapper.shared().readTree(text);
    }

    public Reply expect(int wanted) {
        if (status != wanted) {
            throw new AssertionError("Wanted HTTP " + wanted + " but got " + status + ": " + start());
        }
        return this;
    }

    /** The body of a 200. */
    public JsonNode ok() {
        return expect(200).json();
    }

    /** Checks the status of an error, and that it names each of these. */
    public Reply refused(int wanted, String... causes) {
        expect(wanted);
        JsonNode body = json();
        String said = body.path("error").isObject()
                ? body.at("/error/type").asString("") + " "
                        + body.at("/error/message").asString("")
                : body.path("error_code").asString("") + " "
                        + body.path("message").asString("");
        if (!Stream.of(causes).allMatch(said::contains)) {
            throw new AssertionError("Wanted an error that names " + List.of(causes) + " but got: " + start());
        }
        return this;
    }

    /** One field of each item in a list of a 200. */
    public List<String> each(String list, String field) {
        return ok().required(list)
                .valueStream()
                .map(item -> item.required(field).asString(""))
                .toList();
    }

    private String start() {
        return text.substring(0, Math.min(text.length(), 600));
    }
}
