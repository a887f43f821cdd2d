package io.keydesk.namespace;

import io.keydesk.authz.Authorized;

/** Lets a capability refuse the move of an object into another parent. */
public interface MoveRule {
    void checkMove(Authorized object, Authorized newParent);
}
