package io.keydesk.bench;

import io.keydesk.rig.Api;
import io.keydesk.rig.Site;
import org.jspecify.annotations.Nullable;

/**
 * A running server, and the two who call it.
 *
 * @param storage an S3 folder for which it vends keys
 * @param signingStore the URL of a store for which it signs requests, or null if none is known
 * @param site where more users and services come from, or null if the benchmark has not started the server
 */
record Server(
        Api admin,
        Api user,
        @Nullable String storage,
        @Nullable String signingStore,
        @Nullable Site site) {
    Server(Api admin, Api user, @Nullable String storage) {
        this(admin, user, storage, null, null);
    }

    Api anonymous() {
        return new Api(admin.url(), null, "");
    }
}
