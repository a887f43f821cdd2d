package io.keydesk.api.console;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.keydesk.api.console.page.ConsoleCookies;
import io.keydesk.api.console.page.Ui;
import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Operation;
import io.keydesk.core.Address;
import io.keydesk.core.StoragePath;
import io.keydesk.lineage.LineageService;
import io.keydesk.settings.Settings;
import io.keydesk.table.TableService;
import io.keydesk.table.conversion.IcebergReads;
import io.keydesk.table.state.DataFormat;
import io.keydesk.table.state.TableDetails;
import io.keydesk.table.state.TableEntry;
import io.keydesk.table.state.TableState;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Map;
import java.util.Optional;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.ModelAndView;

/** Adds to an object's page what only a table has: columns, version, lineage and sample code. */
@Component
class TablePage {
    private static final int MAX_COLUMNS_SHOWN = 2000;
    private static final int MORE_STEPS = 12;

    private final TableService tables;
    private final LineageService lineage;
    private final Gate gate;
    private final ConsoleCookies cookies;
    private final Settings settings;

    TablePage(TableService tables, LineageService lineage, Gate gate, ConsoleCookies cookies, Settings settings) {
        this.tables = tables;
        this.lineage = lineage;
        this.gate = gate;
        this.cookies = cookies;
        this.settings = settings;
    }

    ModelAndView fill(ModelAndView page, Caller caller, Address address, Ui ui, HttpServletRequest request) {
        TableEntry table = tables.get(caller, address);
        TableState state = table.state();
        Authorized authorized = gate.require(caller, Operation.GET, address);
        boolean hasFiles = table.details().type().hasFiles();
        addLineage(page, caller, address, ui.has("lineage", "more") ? MORE_STEPS : LineageService.USUAL_DEPTH);
        return page.addObject("table", table)
                .addObject(
                        "columns",
                        state.columns().stream().limit(MAX_COLUMNS_SHOWN).toList())
                .addObject("restrictedBy", Ui.restrictedBy(authorized))
                .addObject("properties", state.properties())
                .addObject("definition", state.view().orElse(null))
                .addObject("version", version(state).orElse(null))
                .addObject("mayRead", authorized.permits(Operation.VEND_READ))
                .addObject("mayCheck", hasFiles && authorized.permits(Operation.CHECK_HEALTH))
                .addObject("mayRefresh", mayRefresh(authorized))
                .addObject("mayDrop", authorized.permits(Operation.DROP))
                .addObject("snippets", hasFiles ? snippets(table, authorized, ui, cookies.origin(request)) : Map.of());
    }

    static boolean mayRefresh(Authorized table) {
        return table.target().details(TableDetails.class).format() == DataFormat.DELTA
                && table.permits(Operation.REFRESH);
    }

    /** It looks one step further than it shows, so that the page can say whether the lineage goes on. */
    private void addLineage(ModelAndView page, Caller caller, Address table, int steps) {
        LineageService.Graph graph = lineage.of(caller, table, LineageService.Direction.BOTH, steps);
        boolean goesOn = !graph.edges().isEmpty()
                && lineage.of(caller, table, LineageService.Direction.BOTH, steps + 1)
                                .edges()
                                .size()
                        > graph.edges().size();
        page.addObject("graph", graph)
                .addObject("steps", steps)
                .addObject("goesOn", goesOn)
                .addObject("drawing", LineageDrawing.of(table, graph.edges()));
    }

    private Map<String, String> snippets(TableEntry table, Authorized authorized, Ui ui, String origin) {
        Optional<Settings.S3> store = storeOf(requireNonNull(table.details().location()));
        return new Snippets(
                        table.entry().address(),
                        table.details(),
                        table.state().deltaLog().isPresent(),
                        origin,
                        requireNonNullElse(ui.form().secret(), Snippets.NO_TOKEN),
                        store.map(Settings.S3::endpoint).orElse(null),
                        store.map(Settings.S3::region).orElse(null),
                        store.filter(found -> !found.access().hasKeys()).isPresent(),
                        IcebergReads.isOn(authorized.chain(), authorized.target(), table.state()))
                .all();
    }

    /** Returns the settings of the folder's store, or empty if it is not in S3. */
    private Optional<Settings.S3> storeOf(StoragePath folder) {
        return folder.isS3() ? settings.storage().s3Serving(folder.bucket()) : Optional.empty();
    }

    /**
     * Returns the version that the catalog knows as current: a Delta table's number, or the name of an Iceberg table's
     * metadata file.
     */
    private static Optional<String> version(TableState state) {
        return state.deltaLog()
                .map(log -> String.valueOf(log.latestVersion()))
                .or(() -> state.icebergPointer().map(pointer -> StoragePath.lastPart(pointer.file())));
    }
}
