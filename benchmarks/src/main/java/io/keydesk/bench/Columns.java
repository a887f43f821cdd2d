package io.keydesk.bench;

import io.keydesk.rig.Api;
import io.keydesk.rig.DeltaTable;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The ten columns of a table. Their names differ between tables, so that a server gains nothing by sharing them. */
final class Columns {
    private static final int COUNT = 10;
    private static final String TABLE = "@";
    private static final List<Type> TYPES = List.of(
            new Type("bigint", "LONG", "long", "long"),
            new Type("string", "STRING", "string", "string"),
            new Type("int", "INT", "integer", "int"),
            new Type("double", "DOUBLE", "double", "double"),
            new Type("timestamp", "TIMESTAMP", "timestamp", "timestamptz"));
    private static final String UNITY = JsonMapper.shared()
            .writeValueAsString(each(
                    TABLE,
                    (name, i) -> Api.json(
                            "name",
                            name,
                            "type_text",
                            type(i).text(),
                            "type_json",
                            JsonMapper.shared().writeValueAsString(DeltaTable.field(name, type(i).delta())),
                            "type_name",
                            type(i).name(),
                            "position",
                            i,
                            "nullable",
                            true)));

    private record Type(String text, String name, String delta, String iceberg) {}

    private Columns() {}

    /** As JSON text, which is cheap enough to make while the clock runs. */
    static String unity(String table) {
        return UNITY.replace(TABLE, table);
    }

    static Map<String, Object> delta(String table) {
        return Api.json("type", "struct", "fields", each(table, (name, i) -> DeltaTable.field(name, type(i).delta())));
    }

    static Map<String, Object> iceberg(String table) {
        return Api.json(
                "type",
                "struct",
                "schema-id",
                0,
                "fields",
                each(
                        table,
                        (name, i) ->
                                Api.json("id", i + 1, "name", name, "type", type(i).iceberg(), "required", false)));
    }

    static boolean areOf(String table, JsonNode columns) {
        return columns.valueStream()
                .map(column -> column.path("name").asString(""))
                .toList()
                .equals(each(table, (name, i) -> name));
    }

    private static Type type(int position) {
        return TYPES.get(position % TYPES.size());
    }

    private static <T> List<T> each(String table, BiFunction<String, Integer, T> column) {
        return IntStream.range(0, COUNT)
                .mapToObj(i -> column.apply(table + "_c" + i, i))
                .toList();
    }
}
