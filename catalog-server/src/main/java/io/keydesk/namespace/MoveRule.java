package io.keydesk.namespace;

import io.keydesk.authz.Authorized;

/** Lets a capability refuse the move of an object into another parent, or of a container to another storage root. */
public interface MoveRule {
    void checkMove(Authorized object, Authorized newParent);

    void checkNewStorageRoot(Authorized container);
}
