package io.keydesk.tag;

import io.keydesk.authz.Authorized;

/** Lets a capability that relies on a tag refuse its removal, or the change of its value. */
public interface TagRule {
    void checkMayEnd(Authorized object, Tag tag);
}
