package io.keydesk.settings;

/** Stops start-up with one sentence that names a setting. It never repeats a value, which could be a secret. */
public final class BadSetting extends RuntimeException {
    public BadSetting(String name, String problem) {
        super("The setting " + name + " " + problem + ".", null, false, false);
    }
}
