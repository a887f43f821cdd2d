package io.keydesk.api.unity;

import static java.util.Objects.requireNonNullElse;

import io.keydesk.access.Caller;
import io.keydesk.api.http.Answers;
import io.keydesk.domain.Address;
import io.keydesk.domain.ColumnType;
import io.keydesk.domain.DataFormat;
import io.keydesk.domain.Kind;
import io.keydesk.domain.Name;
import io.keydesk.domain.Page;
import io.keydesk.domain.PageRequest;
import io.keydesk.domain.Spelling;
import io.keydesk.domain.StoragePath;
import io.keydesk.domain.TableType;
import io.keydesk.spec.unity.ColumnInfo;
import io.keydesk.spec.unity.CreateStagingTable;
import io.keydesk.spec.unity.CreateTable;
import io.keydesk.spec.unity.ListTablesResponse;
import io.keydesk.spec.unity.StagingTableInfo;
import io.keydesk.spec.unity.TableInfo;
import io.keydesk.spec.unity.UpdateTable;
import io.keydesk.table.ColumnDraft;
import io.keydesk.table.NewTable;
import io.keydesk.table.TableCreation;
import io.keydesk.table.Tables;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@Tag(name = "Tables")
@RestController
@RequestMapping(path = UnityApi.BASE, produces = MediaType.APPLICATION_JSON_VALUE)
class TableController {
    private final Tables tables;
    private final TableCreation creation;

    TableController(Tables tables, TableCreation creation) {
        this.tables = tables;
        this.creation = creation;
    }

    @PostMapping("/tables")
    TableInfo createTable(Caller caller, @RequestBody CreateTable body) {
        List<ColumnInfo> columns = requireNonNullElse(body.columns(), List.of());
        NewTable table = new NewTable(
                Address.of(Kind.TABLE, body.catalogName(), body.schemaName(), body.name()),
                Spelling.parse(TableType.class, "table_type", body.tableType()),
                Spelling.parse(
                        DataFormat.class, "data_source_format", requireNonNullElse(body.dataSourceFormat(), "DELTA")),
                body.storageLocation() == null || body.storageLocation().isEmpty()
                        ? null
                        : StoragePath.parse(body.storageLocation()),
                NewTable.state(
                        columns.stream().map(TableController::draft).toList(), body.properties(), body.comment()));
        return Infos.table(creation.create(caller, table));
    }

    @PostMapping("/staging-tables")
    StagingTableInfo createStagingTable(Caller caller, @RequestBody CreateStagingTable body) {
        return Infos.stagingTable(
                creation.stage(caller, Address.of(Kind.TABLE, body.catalogName(), body.schemaName(), body.name())));
    }

    @GetMapping("/tables")
    ListTablesResponse listTables(
            Caller caller,
            @RequestParam("catalog_name") String catalog,
            @RequestParam("schema_name") String schema,
            @RequestParam(name = "max_results", required = false) @Nullable Integer maxResults,
            @RequestParam(name = "page_token", required = false) @Nullable String pageToken) {
        Page<TableInfo> page = tables.list(
                        caller, Address.of(Kind.SCHEMA, catalog, schema), PageRequest.of(maxResults, pageToken))
                .map(Infos::table);
        return new ListTablesResponse(page.items(), page.nextToken());
    }

    @GetMapping("/tables/{full_name}")
    TableInfo getTable(Caller caller, @PathVariable("full_name") String fullName) {
        return Infos.table(tables.get(caller, table(fullName)));
    }

    @PatchMapping("/tables/{full_name}")
    TableInfo updateTable(Caller caller, @PathVariable("full_name") String fullName, @RequestBody UpdateTable body) {
        return Infos.table(tables.changeOwner(caller, table(fullName), Name.ofPrincipal(body.owner())));
    }

    @DeleteMapping(path = "/tables/{full_name}", produces = MediaType.ALL_VALUE)
    ResponseEntity<String> deleteTable(Caller caller, @PathVariable("full_name") String fullName) {
        tables.drop(caller, table(fullName));
        return Answers.deleted();
    }

    private static Address table(String fullName) {
        return Address.parse(Kind.TABLE, fullName);
    }

    private static ColumnDraft draft(ColumnInfo it) {
        ColumnType type = it.typeName() == null ? null : Spelling.parse(ColumnType.class, "type_name", it.typeName());
        return new ColumnDraft(
                it.name(),
                it.typeText(),
                it.typeJson(),
                type,
                it.typePrecision(),
                it.typeScale(),
                it.typeIntervalType(),
                it.position(),
                it.comment(),
                it.nullable(),
                it.partitionIndex());
    }
}
