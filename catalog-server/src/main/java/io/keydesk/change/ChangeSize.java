package io.keydesk.change;

/** Says how long a change of governance may take, which decides how it gets the write lock. */
public enum ChangeSize {
    /**
     * It takes a few milliseconds, and may share a transaction with others of its size. It may then run on another thread, where it finds
     * its {@code RequestScope} and no other thread-local variable.
     */
    SMALL,

    /** It has a transaction of its own, under the write lock. */
    ORDINARY,

    /**
     * It may take seconds, so it locks only its catalog while it works. If it reads anything that a change in another catalog can alter,
     * such as folder claims, it must add a check with {@link UnitOfWork#collidesWith}.
     */
    LARGE;

    private static final int MAX_ITEMS_OF_SMALL_CHANGE = 10;

    /** Returns the size of a change of this many objects, grants or tags. */
    public static ChangeSize of(int items) {
        return items > MAX_ITEMS_OF_SMALL_CHANGE ? LARGE : SMALL;
    }

    /** Does what {@link #of} does for a change that must not share its transaction. */
    public static ChangeSize unshared(int items) {
        return items > MAX_ITEMS_OF_SMALL_CHANGE ? LARGE : ORDINARY;
    }
}
