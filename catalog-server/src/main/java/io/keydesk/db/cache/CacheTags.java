package io.keydesk.db.cache;

import java.util.UUID;

/** The tags under which the cache groups its entries, and evicts them. The tag of an object or a principal is its id. */
public final class CacheTags {
    /** The tag of the access tokens that this server issued. */
    public static final UUID TOKENS = new UUID(0, 2);

    /** The tag of the entries that say which groups the names in a token's groups claim stand for. */
    public static final UUID GROUP_NAMES = new UUID(0, 3);

    /** The tag of the entries that say which external location covers a folder. */
    public static final UUID LOCATIONS = new UUID(0, 4);

    /** The tag of the entry that says which objects have a row filter or a column mask. */
    public static final UUID POLICIES = new UUID(0, 5);

    /** No entry has this tag. It tells a large restore, through the change log, that the claims no longer show all that has happened. */
    public static final UUID FOLDER_GIVEN_UP = new UUID(0, 6);

    private CacheTags() {}

    /**
     * Returns the tag of the lists of an object's children. Replicas of earlier releases read it from the change log,
     * so the formula must not change.
     */
    public static UUID childrenOf(UUID parentId) {
        return new UUID(~parentId.getMostSignificantBits(), parentId.getLeastSignificantBits());
    }
}
