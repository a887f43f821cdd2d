package io.keydesk.api.unity;

import io.keydesk.access.Caller;
import io.keydesk.domain.Address;
import io.keydesk.domain.Kind;
import io.keydesk.spec.unity.TableInfo;
import io.keydesk.table.Tables;
import io.keydesk.table.column.TypeWriter;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** Keydesk's own route, which stands here because it answers with a table as this API shows it. */
@Tag(name = "Tables")
@RestController
class RefreshController {
    private final Tables tables;

    RefreshController(Tables tables) {
        this.tables = tables;
    }

    @PostMapping(path = "/api/keydesk/v1/tables/{name}/refresh", produces = MediaType.APPLICATION_JSON_VALUE)
    TableInfo refreshTable(Caller caller, @PathVariable String name) {
        return Infos.table(tables.refresh(caller, Address.parse(Kind.TABLE, name)), TypeWriter.SPARK);
    }
}
