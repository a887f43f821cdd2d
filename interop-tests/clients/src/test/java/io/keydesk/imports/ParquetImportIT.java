package io.keydesk.imports;

import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.clients.ImportReport;
import io.keydesk.rig.Api;
import io.keydesk.rig.Child;
import io.keydesk.rig.Cli;
import io.keydesk.rig.Installation;
import io.keydesk.rig.Run;
import io.keydesk.rig.Scratch;
import io.keydesk.rig.Site;
import io.keydesk.rig.Tools;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Imports of plain Parquet folders that PyArrow wrote. */
@Tag("soak")
class ParquetImportIT {
    private final Api admin = Installation.site().admin();
    private final String catalog = Site.unique("moved");

    private List<String> columns(String table) {
        return Move.columnsOf(admin.get("/tables/" + catalog + "." + table).ok());
    }

    @Test
    void aFolderComesWithTheColumnsOfItsFootersAndOfItsPartitions() {
        String root = Scratch.folder("parquet").toString();
        Run.expect(
                0,
                Map.of(),
                Tools.need("Python with PyArrow", Child.program("python-delta")).toString(),
                Run.project("interop-tests/clients/src/test/python/parquet_folders.py"),
                root);
        Cli cli = Cli.as(admin);
        assertThat(cli.fails(1, "import", "folder", root + "/sales", "--into", catalog))
                .contains("No Delta or Iceberg table");

        ImportReport report = ImportReport.of(cli, 3, "folder", root, "--parquet", "--into", catalog, "--apply");

        assertThat(columns("default.types"))
                .containsExactly(
                        "small tinyint",
                        "unsigned decimal(20,0)",
                        "price decimal(9,2)",
                        "day date",
                        "instant timestamp",
                        "local timestamp_ntz",
                        "raw binary",
                        "grid array<array<int>>",
                        "tags map<string,double>",
                        "who struct<`first name`:string>");
        assertThat(columns("sales.orders"))
                .containsExactly("id bigint", "added string", "year int #0", "zip string #1", "day date #2");
        assertThat(columns("default.from_hive")).containsExactly("at timestamp");
        assertThat(report.note(catalog + ".default.nanos")).contains("Spark refuses", "nanoseconds in: at, times.");
        assertThat(report.note(catalog + ".default.types")).isEmpty();
        assertThat(columns("default.wide")).hasSize(1000);
        assertThat(columns("loose.inner")).containsExactly("id bigint");
        assertThat(report.note(catalog + ".default.many")).contains("32 of its 40 files");
        Map<String, String> reasons = Map.of(
                catalog + ".default.conflict",
                "id is string",
                catalog + ".default.uneven",
                "partitioned by",
                catalog + ".default.damaged",
                "not a Parquet file",
                catalog + ".default.with_csv",
                "b.csv is not a Parquet file",
                catalog + ".default.clock",
                "time of day",
                root + "/hudi",
                "Hudi",
                root + "/acid",
                "transactional",
                root + "/loose",
                "beside the folder inner/",
                root + "/notes",
                "no Parquet files");
        assertThat(report.names("skipped")).containsExactlyInAnyOrderElementsOf(reasons.keySet());
        reasons.forEach((name, reason) -> assertThat(report.note(name)).contains(reason));
        assertThat(ImportReport.of(cli, 3, "folder", root, "--parquet", "--into", catalog, "--apply")
                        .names("imported"))
                .isEmpty();
    }
}
