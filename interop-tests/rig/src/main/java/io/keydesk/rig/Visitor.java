package io.keydesk.rig;

import java.util.List;

/** Someone who uses the console over plain HTTP, with its cookie. */
public record Visitor(Site site, String cookie) {
    /** The two sites may be replicas. */
    public static Visitor signIn(Site begins, Site ends, String email) {
        Reply begun = new Visitor(begins, "").get("/ui/sign-in").expect(303);
        String callback = location(begins.anonymous().form(location(begun), "user=" + Api.encode(email)));
        Reply ended = new Visitor(ends, cookie(begun))
                .get(callback.substring(callback.indexOf("/ui/")))
                .expect(303);
        return new Visitor(ends, cookie(ended));
    }

    public static String location(Reply redirect) {
        return redirect.headers().firstValue("Location").orElseThrow();
    }

    /** The last that an answer sets. */
    public static String cookie(Reply reply) {
        List<String> all = reply.headers().allValues("Set-Cookie");
        return all.get(all.size() - 1).replaceFirst(";.*", "");
    }

    public Reply get(String path) {
        return site.anonymous().send("GET", site.url() + path, null, "Cookie", cookie);
    }

    /** What this session's pages put into their forms. */
    public String formToken() {
        return get("/ui").expect(200).text().replaceFirst("(?s).*name=\"_csrf\" value=\"([^\"]+)\".*", "$1");
    }

    /** @param form encoded already */
    public Reply post(String path, String form) {
        return site.anonymous().form(site.url() + path, form, "Cookie", cookie);
    }

    public Reply submit(String path, String form) {
        return post(path, form + "&_csrf=" + formToken());
    }
}
