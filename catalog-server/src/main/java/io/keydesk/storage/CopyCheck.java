package io.keydesk.storage;

import io.keydesk.authz.Authorized;

/** Keeps readers from a filtered copy that is not built, or too stale. The capability {@code policy} implements it. */
public interface CopyCheck {
    /** Throws unless the caller's copy can be read now. If there is no copy yet, this asks for one. */
    void checkIsReadable(Authorized table);

    /** Throws if the caller's copy exists and is too stale. It is for a route that a client with a key still asks before each read. */
    void checkIsNotStale(Authorized table);
}
