package io.keydesk.bench;

import static java.util.Objects.requireNonNull;

import io.keydesk.rig.Api;
import io.keydesk.rig.Reply;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The catalogs that the rows work on, and a trial of each row on them. */
final class Dataset implements AutoCloseable {
    private static final String ICEBERG = Api.UNITY + "/iceberg";

    private final Server server;
    private final Load load;
    private final int connections;
    private final Catalog catalog;
    private final Reads reads;
    private final Writes writes;
    private final Supplier<RestrictedReads> restricted;
    private final Supplier<List<Call>> getsInGroups;
    private @Nullable Catalog warehouse;
    private @Nullable IcebergTables iceberg;
    private @Nullable ConvertedTables converted;

    Dataset(Server server, Load load, int connections) {
        this.server = server;
        this.load = load;
        this.connections = connections;
        catalog = new Catalog(server, load);
        reads = new Reads(server, catalog);
        writes = new Writes(server, catalog);
        restricted = once(() -> new RestrictedReads(server, load));
        getsInGroups =
                once(() -> GroupMember.gets(server, load, catalog.workingSet().size()));
    }

    private static <T> Supplier<T> once(Supplier<T> make) {
        Map<Boolean, T> made = new HashMap<>();
        return () -> made.computeIfAbsent(true, first -> make.get());
    }

    Catalog catalog() {
        return catalog;
    }

    Trial trial(Row row) {
        return switch (row) {
            case LIVENESS -> Trial.reads(List.of(reads.liveness()), connections);
            case GET ->
                Trial.reads(catalog.workingSet().stream().map(reads::get).toList(), connections);
            case VEND ->
                Trial.reads(catalog.workingSet().stream().map(reads::vend).toList(), connections);
            case SIGN ->
                Trial.reads(
                        catalog.workingSet().stream()
                                .map(table -> reads.sign(table, requireNonNull(server.signingStore())))
                                .toList(),
                        connections);
            case LIST ->
                Trial.reads(catalog.workingSchemas().stream().map(reads::list).toList(), connections);
            case SEARCH ->
                Trial.reads(
                        catalog.workingSchemas().stream()
                                .flatMap(reads::searches)
                                .toList(),
                        connections);
            case SELECTIVE_SEARCH ->
                Trial.reads(
                        catalog.workingSet().stream().map(reads::searchByName).toList(), connections);
            case GET_ALL -> Trial.randomReads(() -> reads.get(catalog.anyTable()), connections);
            case GET_IN_GROUPS -> Trial.reads(getsInGroups.get(), connections);
            case RESTRICTED_GET -> Trial.reads(restricted.get().gets(), connections);
            case RESTRICTED_VEND -> Trial.reads(restricted.get().vends(), connections);
            case ICEBERG_LOAD -> icebergLoads();
            case MANAGED_AS_ICEBERG, EXTERNAL_AS_ICEBERG ->
                Trial.reads(converted().loads(row == Row.MANAGED_AS_ICEBERG), connections);
            case GET_WHILE_CREATING -> trial(Row.GET).beside(writes.creates(1));
            case CREATE -> writes.creates(connections);
            case GRANT -> writes.grants(connections);
            case DELTA_COMMIT -> writes.deltaCommits(load, connections);
            case ICEBERG_COMMIT -> iceberg().commits();
        };
    }

    private Trial icebergLoads() {
        IcebergTables tables = iceberg();
        if (!tables.isFilled()) {
            Catalog own = warehouse();
            String schema = own.name() + "." + IcebergTables.NAMESPACE;
            List<Call> grants = new ArrayList<>(List.of(
                    own.grant("catalog", own.name(), "USE CATALOG"), own.grant("schema", schema, "USE SCHEMA")));
            tables.fill().forEach(name -> grants.add(own.grant("table", schema + "." + name, "SELECT")));
            load.sendAll(grants);
        }
        return tables.loads();
    }

    /** A catalog with no root, so that Iceberg's files go to the server's default warehouse. */
    private Catalog warehouse() {
        if (warehouse == null) {
            warehouse = new Catalog(new Server(server.admin(), server.user(), null), load);
        }
        return warehouse;
    }

    private IcebergTables iceberg() {
        if (iceberg == null) {
            String prefix = icebergConfig().ok().at("/overrides/prefix").asString("");
            iceberg = new IcebergTables(
                    server.admin(),
                    server.user(),
                    ICEBERG + "/v1" + (prefix.isEmpty() ? "" : "/" + prefix),
                    connections);
        }
        return iceberg;
    }

    ConvertedTables converted() {
        if (converted == null) {
            converted = new ConvertedTables(server, warehouse().name());
        }
        return converted;
    }

    private Reply icebergConfig() {
        return server.admin()
                .get(ICEBERG + "/v1/config?warehouse=" + warehouse().name());
    }

    /** Why the server does not offer a row, if it does not. */
    Optional<String> whyNot(Row row) {
        return switch (row) {
            case LIVENESS ->
                refusal(Reads.LIVENESS, server.anonymous().get(server.admin().url() + Reads.LIVENESS));
            case SEARCH, SELECTIVE_SEARCH ->
                refusal("a search", server.user().get(Api.OWN + "/search?q=bench&max_results=1"));
            case VEND -> server.storage() == null ? Optional.of("it needs --storage.") : Optional.empty();
            case SIGN, MANAGED_AS_ICEBERG, EXTERNAL_AS_ICEBERG, GET_IN_GROUPS, RESTRICTED_GET, RESTRICTED_VEND ->
                server.signingStore() == null
                        ? Optional.of("it needs a server that the benchmark has started.")
                        : Optional.empty();
            case DELTA_COMMIT -> refusal("staging a table on the Delta API", writes.tryStaging());
            case ICEBERG_LOAD, ICEBERG_COMMIT -> whyNoIceberg();
            default -> Optional.empty();
        };
    }

    private Optional<String> whyNoIceberg() {
        Reply config = icebergConfig();
        if (config.status() != 200) {
            return refusal("Iceberg's config", config);
        }
        JsonNode endpoints = config.json().path("endpoints");
        boolean writable = endpoints.isEmpty()
                || endpoints.valueStream().anyMatch(it -> it.asString("").matches("POST .*/tables"));
        return writable ? Optional.empty() : Optional.of("the server's Iceberg catalog cannot create tables.");
    }

    private static Optional<String> refusal(String what, Reply reply) {
        return reply.status() == 200
                ? Optional.empty()
                : Optional.of("the server answers " + what + " with HTTP " + reply.status() + ".");
    }

    @Override
    public void close() {
        try (catalog) {
            if (warehouse != null) {
                warehouse.close();
            }
        }
    }
}
