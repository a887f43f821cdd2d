package io.keydesk.bench;

/** Ends the run, with a message for the person who started it. */
final class RunFailed extends RuntimeException {
    private static final long serialVersionUID = 1;

    RunFailed(String message) {
        super(message);
    }
}
