package io.keydesk.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.keydesk.rig.Api;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.message.BasicHeader;
import tools.jackson.databind.json.JsonMapper;

/** Builds the requests of one caller, which share their headers. */
final class Requests {
    private static final Header JSON = new BasicHeader("Content-Type", "application/json");

    private final List<Header> headers = new ArrayList<>();

    Requests(Api caller) {
        headers.add(new BasicHeader("Host", URI.create(caller.url()).getAuthority()));
        headers.add(new BasicHeader("User-Agent", "keydesk-bench"));
        if (caller.token() != null) {
            headers.add(new BasicHeader("Authorization", "Bearer " + caller.token()));
        }
    }

    static String json(Object... namesAndValues) {
        return JsonMapper.shared().writeValueAsString(Api.json(namesAndValues));
    }

    ClassicHttpRequest get(String path) {
        return bare("GET", path);
    }

    ClassicHttpRequest delete(String path) {
        return bare("DELETE", path);
    }

    ClassicHttpRequest post(String path, String body) {
        return withBody("POST", path, body);
    }

    ClassicHttpRequest patch(String path, String body) {
        return withBody("PATCH", path, body);
    }

    private ClassicHttpRequest withBody(String method, String path, String body) {
        byte[] bytes = body.getBytes(UTF_8);
        ClassicHttpRequest request = bare(method, path);
        request.addHeader(JSON);
        request.addHeader("Content-Length", bytes.length);
        request.setEntity(new ByteArrayEntity(bytes, null));
        return request;
    }

    private ClassicHttpRequest bare(String method, String path) {
        ClassicHttpRequest request = new BasicClassicHttpRequest(method, null, null, path);
        headers.forEach(request::addHeader);
        return request;
    }
}
