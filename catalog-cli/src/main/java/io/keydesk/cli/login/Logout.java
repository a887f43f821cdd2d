package io.keydesk.cli.login;

import io.keydesk.cli.http.Http;
import io.keydesk.cli.http.Json;
import io.keydesk.cli.http.Problem;
import io.keydesk.cli.http.Server;
import io.keydesk.cli.shell.SavedLogin;
import io.keydesk.cli.shell.Shell;
import picocli.CommandLine.Command;

@Command(description = "Ends the saved login, here and on its server.")
public record Logout(Shell shell) implements Runnable {
    @Override
    public void run() {
        SavedLogin login = SavedLogin.read().orElseThrow(() -> new Problem("There is no saved login."));
        SavedLogin.forget();
        try {
            new Server(Http.withToken(login.url(), login.token())).control().post("/auth/logout", Json.object());
        } catch (Problem e) {
            if (e.status() != 401) {
                throw new Problem("The saved login is deleted, but its token stays valid until " + login.expiresAt()
                        + ": " + e.getMessage());
            }
        }
        shell.done(Json.object("url", login.url()), "Signed out of " + login.url() + ".");
    }
}
