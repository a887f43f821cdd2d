package io.keydesk.clients;

import static io.keydesk.rig.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.rig.Api;
import io.keydesk.rig.Child;
import io.keydesk.rig.Installation;
import io.keydesk.rig.Run;
import io.keydesk.rig.Site;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import tools.jackson.databind.json.JsonMapper;

/** Real Keycloak signs in a person and a service. It runs with the Maven profile keycloak, which unpacks it. */
@EnabledIfSystemProperty(named = "keycloak.home", matches = ".+")
@Tag("soak")
class KeycloakIT {
    private final String url = "http://127.0.0.1:" + Child.freePort();
    private final String realm = url + "/realms/data";

    private Child startKeycloak() throws IOException {
        Path home = Path.of(System.getProperty("keycloak.home"));
        Files.copy(
                Path.of("docs/keycloak-realm.json"),
                Files.createDirectories(home.resolve("data/import")).resolve("realm.json"),
                StandardCopyOption.REPLACE_EXISTING);
        return Run.start(
                        Map.of(),
                        "sh",
                        home.resolve("bin/kc.sh").toString(),
                        "start-dev",
                        "--http-host=127.0.0.1",
                        "--http-port=" + URI.create(url).getPort(),
                        "--cache=local",
                        "--db=dev-mem",
                        "--import-realm")
                .await(() -> new Api(url, null, "")
                                .get(realm + "/.well-known/openid-configuration")
                                .status()
                        == 200);
    }

    private String token(String form) {
        return new Api(url, null, "")
                .form(realm + "/protocol/openid-connect/token", form)
                .ok()
                .required("access_token")
                .asString();
    }

    @Test
    void aGroupClaimOpensATableAndAServiceSignsIn() throws IOException {
        Site site = new Site(Child.freePort())
                .with(List.of(
                        "--keydesk.auth.issuers[1].url=" + realm,
                        "--keydesk.auth.issuers[1].audience=keydesk",
                        "--keydesk.console.issuer=" + realm,
                        "--keydesk.console.client-id=keydesk",
                        "--keydesk.auth.auto-provision=true"));
        try (Child keycloak = startKeycloak();
                Child server = site.start(Installation.JAR)) {
            Api admin = site.admin();
            String table = admin.newSchema() + ".trips";
            String id = admin.createTable(table).ok().required("table_id").asString();
            admin.post(Api.GROUPS, json("displayName", "analysts")).expect(201);
            admin.letRead(table, new Api("", null, "analysts"));

            Function<String, Api> person = name -> new Api(
                    site.url(),
                    token("grant_type=password&client_id=keydesk&password=change-me&username=" + name),
                    name);
            person.apply("analyst").vend(id, "READ").ok();
            person.apply("intern").vend(id, "READ").refused(403, "USE CATALOG");
            assertThat(admin.get(Api.OWN + "/access/table/" + table).each("principals", "principal"))
                    .containsExactly(Site.ADMIN, "analyst@example.com");

            try (Browser browser = new Browser(site.url())) {
                browser.signInAtKeycloak("analyst", "change-me");
                assertThat(browser.open("/ui/access?type=table&name=" + table).text("#holders"))
                        .contains("through analysts");
            }

            Api etl = new Api(
                    site.url(), token("grant_type=client_credentials&client_id=etl&client_secret=change-me"), "etl");
            String subject = JsonMapper.shared()
                    .readTree(Base64.getUrlDecoder().decode(etl.token().split("\\.", -1)[1]))
                    .required("sub")
                    .asString();
            admin.post(Api.OWN + "/service-principals", json("name", "etl", "issuer", realm, "subject", subject))
                    .ok();
            etl.vend(id, "READ").refused(403, "etl needs");
            admin.letRead(table, etl);
            etl.vend(id, "READ").ok();
            assertThat(keycloak.output() + server.output()).doesNotContain(etl.token());
        }
    }
}
