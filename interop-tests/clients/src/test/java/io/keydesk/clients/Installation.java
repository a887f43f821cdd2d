package io.keydesk.clients;

import io.keydesk.rig.Child;
import io.keydesk.rig.Minio;
import io.keydesk.rig.Site;
import io.keydesk.rig.Tools;
import java.nio.file.Path;
import java.util.Optional;

/** The built jar with MinIO, shared by the tests of clients. Tests run in the project's root. */
final class Installation {
    static final Path JAR = Path.of("catalog-server/target/catalog-server.jar");

    private static final Optional<Minio> MINIO = Minio.start();
    private static final Site SITE = new Site(Child.freePort());

    static {
        MINIO.ifPresent(minio -> SITE.with(minio.settings(0)));
        SITE.start(JAR);
    }

    private Installation() {}

    static Site site() {
        return SITE;
    }

    static Minio minio() {
        return Tools.need("MinIO", MINIO);
    }
}
