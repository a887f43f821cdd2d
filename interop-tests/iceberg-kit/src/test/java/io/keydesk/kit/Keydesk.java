package io.keydesk.kit;

import static io.keydesk.rig.Api.json;
import static io.keydesk.rig.Site.unique;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.rig.Api;
import io.keydesk.rig.Installation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestWatcher;

/** Points the kit at an empty catalog of the built jar, as an admin, and holds it to the skips that Iceberg's own fixture has. */
final class Keydesk implements BeforeAllCallback, AfterAllCallback, TestWatcher {
    private static final int SKIPPED_BY_THE_FIXTURE = 12;
    private static final List<String> SKIPPED = new ArrayList<>();

    @Override
    public void beforeAll(ExtensionContext context) {
        Api admin = Installation.site().admin();
        String catalog = unique("kit");
        admin.post("/catalogs", json("name", catalog)).ok();
        System.setProperty("uri", admin.url() + Api.UNITY + "/iceberg");
        System.setProperty("token", admin.token());
        System.setProperty("warehouse", catalog);
    }

    @Override
    public void testAborted(ExtensionContext context, Throwable cause) {
        SKIPPED.add(context.getDisplayName());
    }

    @Override
    public void testDisabled(ExtensionContext context, Optional<String> reason) {
        SKIPPED.add(context.getDisplayName());
    }

    @Override
    public void afterAll(ExtensionContext context) {
        assertThat(SKIPPED).hasSizeLessThanOrEqualTo(SKIPPED_BY_THE_FIXTURE);
    }
}
