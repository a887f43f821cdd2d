package io.keydesk.clients;

import static io.keydesk.rig.Api.json;
import static io.keydesk.rig.Site.unique;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.rig.Api;
import io.keydesk.rig.Installation;
import io.keydesk.rig.Site;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** The operations of control.yaml, for which Unity Catalog publishes no client. */
class ControlApiIT {
    @Test
    void aUserIsMadeSignsInLogsOutAndIsDeleted() {
        Site site = Installation.site();
        Api admin = site.admin();
        Api user = site.signIn(unique("ana") + "@example.com");
        String path = Api.USERS + "/"
                + admin.post(Api.USERS, json("emails", List.of(json("value", user.name(), "primary", true))))
                        .expect(201)
                        .json()
                        .required("id")
                        .asString();
        admin.send("PUT", path, json("displayName", "Ana")).ok();
        assertThat(admin.get(Api.USERS + "?filter=" + Api.encode("userName eq \"" + user.name() + "\""))
                        .each("Resources", "displayName"))
                .containsExactly("Ana");

        Api session = new Api(
                site.url(),
                user.exchange(user.token(), "").ok().required("access_token").asString(),
                user.name());
        ObjectNode me = (ObjectNode) session.get(Api.ME).ok();
        assertThat(me.remove("groups"))
                .map(group -> group.required("display").asString())
                .containsExactly("account users");
        assertThat(me).isEqualTo(admin.get(path).ok());
        session.post("/api/1.0/unity-control/auth/logout", json()).ok();
        session.get("/catalogs").expect(401);
        admin.delete(path).expect(200);
        user.get("/catalogs").expect(403);
    }
}
