package io.keydesk.rig;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A group that an admin made. */
public record Group(Api admin, String id, String name) {
    public static Group create(Api admin, String... memberIds) {
        String name = Site.unique("team");
        return new Group(
                admin,
                admin.post(Api.GROUPS, Api.json("displayName", name, "members", members(memberIds)))
                        .expect(201)
                        .json()
                        .required("id")
                        .asString(),
                name);
    }

    public static List<Map<String, Object>> members(String... ids) {
        return Stream.of(ids).map(id -> Api.json("value", id)).toList();
    }

    public String path() {
        return Api.GROUPS + "/" + id;
    }

    /** For grants. It has no token. */
    public Api principal() {
        return new Api(admin.url(), null, name);
    }

    public Reply add(String... memberIds) {
        return admin.scim(path(), "op", "add", "path", "members", "value", members(memberIds));
    }

    public Reply remove(String memberId) {
        return admin.scim(path(), "op", "remove", "path", "members[value eq \"" + memberId + "\"]");
    }
}
