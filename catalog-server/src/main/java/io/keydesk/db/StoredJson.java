package io.keydesk.db;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.keydesk.core.Name;
import io.keydesk.core.RoleArn;
import io.keydesk.core.StoragePath;
import java.util.function.Function;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.std.ToStringSerializer;

/**
 * Reads and writes the JSON inside database rows. It has a mapper of its own, so that no setting of the web layer can
 * change the stored format.
 */
public final class StoredJson {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .addModule(new SimpleModule()
                    .addSerializer(StoragePath.class, asText(StoragePath::url))
                    .addDeserializer(StoragePath.class, fromText(StoragePath::ofUrl))
                    .addSerializer(Name.class, ToStringSerializer.instance)
                    .addDeserializer(Name.class, fromText(Name::ofPrincipal))
                    .addSerializer(RoleArn.class, ToStringSerializer.instance)
                    .addDeserializer(RoleArn.class, fromText(RoleArn::new)))
            // A flag that an earlier release did not write is false.
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .disable(EnumFeature.READ_ENUMS_USING_TO_STRING, EnumFeature.WRITE_ENUMS_USING_TO_STRING)
            .changeDefaultPropertyInclusion(inclusion -> inclusion.withValueInclusion(JsonInclude.Include.NON_NULL))
            .build();

    private StoredJson() {}

    public static String write(Object value) {
        return MAPPER.writeValueAsString(value);
    }

    public static <T> T read(String json, Class<T> type) {
        return MAPPER.readValue(json, type);
    }

    private static <T> ValueDeserializer<T> fromText(Function<String, T> parser) {
        return new ValueDeserializer<>() {
            @Override
            public T deserialize(JsonParser json, DeserializationContext context) {
                return parser.apply(json.getString());
            }
        };
    }

    private static <T> ValueSerializer<T> asText(Function<T, String> writer) {
        return new ValueSerializer<>() {
            @Override
            public void serialize(T value, JsonGenerator json, SerializationContext context) {
                json.writeString(writer.apply(value));
            }
        };
    }
}
