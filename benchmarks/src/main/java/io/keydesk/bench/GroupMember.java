package io.keydesk.bench;

import static java.util.Objects.requireNonNull;

import io.keydesk.rig.Api;
import io.keydesk.rig.Group;
import java.util.List;
import java.util.stream.IntStream;

/** Makes a user who is in 200 groups, on a catalog that has 50,000 grants. Each of its groups holds some of them. */
final class GroupMember {
    private static final int OWN_GROUPS = 200;
    private static final int ALL_GROUPS = 5000;
    private static final int CHANGES_PER_REQUEST = 50;
    private static final List<String> PRIVILEGES = List.of(
            "USE CATALOG",
            "USE SCHEMA",
            "SELECT",
            "EXECUTE",
            "READ VOLUME",
            "CREATE TABLE",
            "CREATE VOLUME",
            "CREATE MODEL",
            "CREATE FUNCTION",
            "APPLY TAG");

    private GroupMember() {}

    /** Returns that user's gets, of a catalog of its own that is as large as the working set. */
    static List<Call> gets(Server server, Load load, int tables) {
        Catalog catalog = new Catalog(server, load);
        catalog.growTo(tables, count -> {});
        Api member = requireNonNull(server.site()).newUser();
        String memberId = member.id();
        Requests admin = new Requests(server.admin());
        load.each(
                ALL_GROUPS,
                (connection, number) -> connection.send(new Call(
                        admin.post(
                                Api.GROUPS,
                                Requests.json(
                                        "displayName",
                                        catalog.name() + "_" + number,
                                        "members",
                                        number < OWN_GROUPS ? Group.members(memberId) : List.of())),
                        "a new group",
                        body -> true,
                        json -> json.has("id"))));
        for (int first = 0; first < ALL_GROUPS; first += CHANGES_PER_REQUEST) {
            server.admin()
                    .post(
                            Api.OWN + "/grant-changes",
                            Api.json(
                                    "changes",
                                    IntStream.range(first, first + CHANGES_PER_REQUEST)
                                            .mapToObj(number -> Api.json(
                                                    "securable_type",
                                                    "catalog",
                                                    "securable",
                                                    catalog.name(),
                                                    "principal",
                                                    catalog.name() + "_" + number,
                                                    "add",
                                                    PRIVILEGES))
                                            .toList()))
                    .ok();
        }
        return catalog.workingSet().stream()
                .map(new Reads(new Server(server.admin(), member, server.storage()), catalog)::get)
                .toList();
    }
}
