package io.keydesk.bench;

import io.keydesk.rig.Api;
import org.jspecify.annotations.Nullable;

/**
 * A running server, and the two who call it.
 *
 * @param storage an S3 folder for which it vends keys
 */
record Server(Api admin, Api user, @Nullable String storage) {
    Api anonymous() {
        return new Api(admin.url(), null, "");
    }
}
