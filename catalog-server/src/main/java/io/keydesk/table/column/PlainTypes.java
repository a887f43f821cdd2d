package io.keydesk.table.column;

import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Gives the type that a column has in a filtered copy: nullable at every depth, and without the metadata of its nested fields. */
public final class PlainTypes {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final Set<ColumnType> NOT_IN_DELTA = Set.of(ColumnType.NULL, ColumnType.INTERVAL);

    private PlainTypes() {}

    /** Returns the type as a Delta schema writes it, or empty if a Delta table cannot hold it. */
    public static Optional<JsonNode> of(Column column) {
        return plain(StructFields.toField(column).path("type"));
    }

    /** Returns the type as one text, by which a later change of it is noticed. Such texts are stored. */
    public static String textOf(Column column) {
        return of(column).map(TypeWriter.SPARK::write).orElse(column.typeText());
    }

    public static ObjectNode field(String name, JsonNode type) {
        ObjectNode field =
                NODES.objectNode().put("name", name).set("type", type).put("nullable", true);
        field.putObject("metadata");
        return field;
    }

    private static Optional<JsonNode> plain(JsonNode type) {
        if (type.isString()) {
            return TypeText.parse(type.asString())
                    .filter(parsed -> parsed.json().isString() && !NOT_IN_DELTA.contains(parsed.type()))
                    .map(TypeText::json);
        }
        String kind = type.path("type").asString("");
        ObjectNode nested = NODES.objectNode().put("type", kind);
        return switch (kind) {
            case "array" ->
                plain(type.path("elementType"))
                        .map(element -> nested.set("elementType", element).put("containsNull", true));
            case "map" ->
                plain(type.path("keyType"))
                        .flatMap(key -> plain(type.path("valueType"))
                                .map(value -> nested.set("keyType", key)
                                        .set("valueType", value)
                                        .put("valueContainsNull", true)));
            case "struct" -> struct(type.path("fields"), nested);
            default -> Optional.empty();
        };
    }

    private static Optional<JsonNode> struct(JsonNode fields, ObjectNode struct) {
        ArrayNode plainFields = struct.putArray("fields");
        for (JsonNode field : fields) {
            plain(field.path("type"))
                    .ifPresent(type -> plainFields.add(field(field.path("name").asString(""), type)));
        }
        return !fields.isEmpty() && plainFields.size() == fields.size() ? Optional.of(struct) : Optional.empty();
    }
}
