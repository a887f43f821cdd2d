package io.keydesk.api.console;

import io.keydesk.access.Authorized;
import io.keydesk.access.Caller;
import io.keydesk.access.Gate;
import io.keydesk.access.Operation;
import io.keydesk.domain.Address;
import io.keydesk.domain.TableState;
import io.keydesk.lineage.Lineage;
import io.keydesk.table.TableEntry;
import io.keydesk.table.Tables;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Map;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.ModelAndView;

/** What only a table's page has. */
@Component
class TablePage {
    private static final int MOST_COLUMNS = 2000;

    private final Tables tables;
    private final Lineage lineage;
    private final Gate gate;
    private final Cookies cookies;

    TablePage(Tables tables, Lineage lineage, Gate gate, Cookies cookies) {
        this.tables = tables;
        this.lineage = lineage;
        this.gate = gate;
        this.cookies = cookies;
    }

    ModelAndView fill(ModelAndView page, Caller caller, Address address, HttpServletRequest request) {
        TableEntry table = tables.get(caller, address);
        TableState state = table.state();
        Authorized found = gate.require(caller, Operation.GET, address);
        Lineage.Graph graph = lineage.of(caller, address, Lineage.Direction.BOTH, Lineage.USUAL_DEPTH);
        boolean hasFiles = table.details().type().hasFiles();
        return page.addObject("table", table)
                .addObject(
                        "columns", state.columns().stream().limit(MOST_COLUMNS).toList())
                .addObject("properties", state.properties())
                .addObject(
                        "version",
                        state.delta() != null
                                ? String.valueOf(state.delta().latestVersion())
                                : state.iceberg() != null
                                        ? state.iceberg().file().replaceFirst(".*/", "")
                                        : null)
                .addObject("mayRead", found.permits(Operation.VEND_READ))
                .addObject("mayCheck", hasFiles && found.permits(Operation.CHECK_HEALTH))
                .addObject("mayDrop", found.permits(Operation.DROP))
                .addObject("graph", graph)
                .addObject("drawing", LineageDrawing.of(address, graph.edges()))
                .addObject(
                        "snippets",
                        hasFiles ? new Snippets(address, table.details(), cookies.origin(request)).all() : Map.of());
    }
}
