package io.keydesk.engines;

import io.keydesk.rig.Api;
import io.keydesk.rig.Child;
import io.keydesk.rig.Run;
import io.keydesk.rig.Tools;
import java.util.Map;

/** Runs one step of pyiceberg_client.py on a table of the schema taxi, and returns its output. */
final class PyIceberg {
    private PyIceberg() {}

    static String run(Api user, String catalog, String step, String table) {

        return Run.expect(
                0,
                Map.of(),
                python(),
                Run.project("interop-tests/engines/src/test/python/pyiceberg_client.py"),
                user.url() + Api.UNITY + "/iceberg",
                user.token(),
                catalog,
                step,
                "taxi." + table);
    }

    static String python() {
        return Tools.need("Python with PyIceberg", Child.program("python-iceberg"))
                .toString();
    }
}
