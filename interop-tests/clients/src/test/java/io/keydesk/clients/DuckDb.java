package io.keydesk.clients;

import io.keydesk.rig.Child;
import io.keydesk.rig.Run;
import io.keydesk.rig.Tools;
import java.util.Map;

/** DuckDB's own command line, with its S3 extension and no download. */
final class DuckDb {
    private DuckDb() {}

    static String run(int status, String statements) {
        // conda-forge's build of httpfs is not signed.
        return Run.expect(
                status,
                Map.of(),
                Tools.need("DuckDB", Child.program("duckdb")).toString(),
                "-unsigned",
                "-csv",
                "-noheader",
                "-init",
                "/dev/null",
                "-c",
                "set autoinstall_known_extensions = false; load httpfs; " + statements);
    }
}
