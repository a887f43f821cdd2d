package io.keydesk.worker;

/** Says why a copy cannot be built, in words that its restricted readers may see: no value, and no name of a file. */
final class Unbuildable extends RuntimeException {
    Unbuildable(String why) {
        super(why, null, false, false);
    }

    static Unbuildable columnDiffers(String name) {
        return new Unbuildable("The column '" + name
                + "' is missing from the table's files, or has another type or id there than in the catalog.");
    }
}
