package io.keydesk.cli.login;

import io.keydesk.cli.http.Json;
import io.keydesk.cli.http.Server;
import io.keydesk.cli.shell.Shell;
import picocli.CommandLine.Command;
import tools.jackson.databind.JsonNode;

@Command(description = "Shows who the server takes you for, and your groups.")
public record WhoAmI(Shell shell) implements Runnable {
    @Override
    public void run() {
        JsonNode me = shell.server().scim().get("/Me");
        shell.show(Json.object(
                "principal",
                Server.principalName(me),
                "id",
                me.get("id"),
                "groups",
                Json.list(me, "groups").stream()
                        .map(group -> Json.text(group, "display"))
                        .toList(),
                "url",
                shell.url()));
    }
}
