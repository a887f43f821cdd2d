package io.keydesk.storage;

import io.keydesk.domain.StoragePath;
import org.springframework.stereotype.Component;

/** Opens a table's folder for the server's own work. The key that this takes never leaves the server. */
@Component
public class Folders {
    private static final String SERVER = "keydesk-server";

    private final ObjectStores stores;

    Folders(ObjectStores stores) {
        this.stores = stores;
    }

    /** @param root a folder that the catalog has claimed or checked, and never a path that a file named */
    public StoredFolder open(StoragePath root, boolean write) {
        return root.isLocal()
                ? new LocalFolder(root)
                : new S3Folder(stores.serving(root).s3(), root, stores.key(null, SERVER, new Scope(root, write, null)));
    }
}
