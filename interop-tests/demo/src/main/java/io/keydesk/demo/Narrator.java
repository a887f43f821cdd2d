package io.keydesk.demo;

import static java.util.stream.Collectors.joining;

import io.keydesk.rig.Reply;
import java.nio.file.FileSystemException;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Prints the steps of a walk-through, and stops it at one that is not as shown. */
final class Narrator {
    private int step;

    void heading(String text) {
        System.out.println("\n" + ++step + ". " + text);
    }

    static void say(String text) {
        System.out.println("   " + text);
    }

    static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }

    static void showRows(SampleTable table, int limit) {
        Stream.concat(
                        Stream.of(table.schema().fieldNames()),
                        table.rows().stream().limit(limit))
                .forEach(row -> say("  "
                        + row.stream()
                                .map("%-14s"::formatted)
                                .collect(joining())
                                .stripTrailing()));
    }

    static void showRefusal(String request, Reply reply, int status) {
        say(request + " -> " + reply.expect(status).status());
        say("  " + reply.json().required("message").asString());
    }

    static void showStoreRefuses(String what, Callable<?> attempt) {
        try {
            attempt.call();
        } catch (Exception e) {
            check(
                    e instanceof FileSystemException
                            && String.valueOf(e.getMessage()).contains("HTTP 403"),
                    what + " failed for another reason: " + e);
            say("analyst's key: " + what + " -> " + ((FileSystemException) e).getReason());
            return;
        }
        throw new AssertionError("the store let the analyst's key " + what);
    }
}
