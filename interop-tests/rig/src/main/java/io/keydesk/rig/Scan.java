package io.keydesk.rig;

import java.util.List;

/** A reconciliation that has ended. */
public record Scan(Api caller, String path) {
    public static Scan of(Api caller, String within) {
        Scan scan = new Scan(
                caller,
                Api.OWN + "/reconciliations/"
                        + caller.post(Api.OWN + "/reconciliations", Api.json("within", within))
                                .ok()
                                .required("id")
                                .asString());
        Child.until(() -> !scan.report().ok().required("state").asString().equals("RUNNING"));
        return scan;
    }

    public Reply report() {
        return caller.get(path);
    }

    public Reply apply(String... actions) {
        return caller.post(path + "/apply", Api.json("actions", List.of(actions)));
    }
}
