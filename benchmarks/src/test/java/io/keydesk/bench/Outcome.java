package io.keydesk.bench;

import java.io.PrintWriter;
import java.io.StringWriter;

/** One run of the command, in this JVM. */
record Outcome(int status, String out, String err) {
    static Outcome of(String commandLine) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Bench.run(new PrintWriter(out), new PrintWriter(err), commandLine.split(" "));
        return new Outcome(status, out.toString(), err.toString());
    }
}
