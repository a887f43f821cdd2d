package io.keydesk.api.unity;

import io.keydesk.api.http.KeydeskApi;
import io.keydesk.api.http.databricks.DatabricksClient;
import io.keydesk.core.Failure;
import io.keydesk.core.Name;
import io.keydesk.core.StoragePath;
import io.keydesk.spec.unity.AdoptModel;
import io.keydesk.spec.unity.AdoptTable;
import io.keydesk.spec.unity.ColumnInfo;
import io.keydesk.spec.unity.CreateCatalog;
import io.keydesk.spec.unity.CreateCredentialRequest;
import io.keydesk.spec.unity.CreateExternalLocation;
import io.keydesk.spec.unity.CreateFunction;
import io.keydesk.spec.unity.CreateFunctionRequest;
import io.keydesk.spec.unity.CreateModelVersion;
import io.keydesk.spec.unity.CreateRegisteredModel;
import io.keydesk.spec.unity.CreateSchema;
import io.keydesk.spec.unity.CreateStagingTable;
import io.keydesk.spec.unity.CreateTable;
import io.keydesk.spec.unity.CreateVolumeRequestContent;
import io.keydesk.spec.unity.UpdateContainer;
import io.keydesk.spec.unity.UpdateCredentialRequest;
import io.keydesk.spec.unity.UpdateExternalLocation;
import io.keydesk.spec.unity.UpdateModelVersion;
import io.keydesk.spec.unity.UpdateObject;
import io.keydesk.spec.unity.UpdateTable;
import io.keydesk.spec.unity.ValidateCredentialRequest;
import io.keydesk.spec.unity.ValidateStorageCredential;
import java.lang.reflect.Type;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jackson.autoconfigure.JsonMapperBuilderCustomizer;
import org.springframework.core.MethodParameter;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.servlet.mvc.method.annotation.RequestBodyAdviceAdapter;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.DeserializationProblemHandler;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Refuses the fields of Unity Catalog's and Databricks' requests that a route would otherwise drop, so that nobody
 * believes in a mask or a setting that does not exist. It sees only the fields that a request record does not declare.
 * A value that asks for nothing passes, and so does a field that nobody defines.
 */
@ControllerAdvice
class UnsupportedFieldCheck extends RequestBodyAdviceAdapter implements JsonMapperBuilderCustomizer {
    /**
     * Says why a field is refused.
     *
     * @param harmless the values that pass, because they ask for what Keydesk does anyway
     */
    private record Unsupported(String reason, Set<String> harmless) {
        Unsupported(String reason, String... harmless) {
            this(reason, Set.of(harmless));
        }
    }

    private static final Unsupported FEDERATION = new Unsupported("Keydesk has no foreign or shared catalogs");
    private static final Unsupported ENCRYPTION = new Unsupported("encryption is a setting of the bucket");
    private static final Unsupported OTHER_CLOUD = new Unsupported(
            "Keydesk keeps no cloud's secrets. Give the store in the settings, and the credential a server_identity");
    private static final Unsupported FILE_EVENTS = new Unsupported("Keydesk does not watch for file events");
    private static final Unsupported ROUTINE = new Unsupported("Keydesk does not keep it");

    private static final Map<String, Unsupported> UNSUPPORTED = Map.ofEntries(
            Map.entry(
                    "row_filter",
                    new Unsupported("a row filter is set as a policy, under " + KeydeskApi.BASE + "/policies")),
            Map.entry(
                    "mask",
                    new Unsupported("a column mask is set as a policy, under " + KeydeskApi.BASE + "/policies")),
            Map.entry("table_constraints", new Unsupported("Keydesk keeps no constraints")),
            Map.entry(
                    "isolation_mode",
                    new Unsupported("Keydesk has no workspaces to isolate from", "OPEN", "ISOLATION_MODE_OPEN")),
            Map.entry(
                    "enable_predictive_optimization",
                    new Unsupported("Keydesk does not maintain tables", "DISABLE", "INHERIT")),
            Map.entry("custom_max_retention_hours", new Unsupported("keydesk.trash.retention holds for all objects")),
            Map.entry("catalog_type", new Unsupported(FEDERATION.reason(), "MANAGED_CATALOG")),
            Map.entry("connection_name", FEDERATION),
            Map.entry("provider_name", FEDERATION),
            Map.entry("share_name", FEDERATION),
            Map.entry("options", FEDERATION),
            Map.entry("encryption_details", ENCRYPTION),
            Map.entry("managed_encryption_settings", ENCRYPTION),
            Map.entry("access_point", new Unsupported("keys are for a bucket, and not for an access point")),
            Map.entry("storage_credential_name", new Unsupported("the external location decides the credential")),
            Map.entry("fallback", new Unsupported("Keydesk never falls back to another credential")),
            Map.entry("enable_file_events", FILE_EVENTS),
            Map.entry("file_event_queue", FILE_EVENTS),
            Map.entry("azure_managed_identity", OTHER_CLOUD),
            Map.entry("azure_service_principal", OTHER_CLOUD),
            Map.entry("databricks_gcp_service_account", OTHER_CLOUD),
            Map.entry("cloudflare_api_token", OTHER_CLOUD),
            Map.entry("aliases", new Unsupported("model versions have no aliases")),
            Map.entry("model_version_dependencies", new Unsupported("Keydesk keeps no dependencies of models")),
            Map.entry("run_workspace_id", new Unsupported("Keydesk has no workspaces", "0")),
            Map.entry("external_name", ROUTINE),
            Map.entry("sql_path", ROUTINE));

    /** Only Databricks' clients are refused these. Other clients can send them, and have always had them ignored. */
    private static final Map<String, Unsupported> UNSUPPORTED_FOR_DATABRICKS = Map.of(
            "catalog_federation_config", FEDERATION,
            "conversion_info", FEDERATION,
            "dr_replication_info", new Unsupported("Keydesk does not replicate catalogs"),
            "effective_enable_file_events", FILE_EVENTS,
            "effective_file_event_queue", FILE_EVENTS);

    /**
     * Some route can set each of these fields. Ids and times are not among them: they are the server's, and clients
     * send them back.
     */
    private static final Set<String> SETTABLE = Set.of(
            "name",
            "new_name",
            "catalog_name",
            "schema_name",
            "model_name",
            "owner",
            "comment",
            "properties",
            "storage_root",
            "storage_location",
            "url",
            "read_only",
            "credential_name",
            "purpose",
            "table_type",
            "volume_type",
            "data_source_format",
            "columns",
            "view_definition",
            "view_dependencies",
            "source",
            "run_id",
            "status",
            "input_params",
            "return_params",
            "data_type",
            "full_data_type",
            "routine_body",
            "routine_definition",
            "routine_dependencies",
            "is_deterministic",
            "is_null_call",
            "sql_data_access",
            "security_type",
            "parameter_style",
            "specific_name",
            "external_language");

    private static final Set<String> NAMES = Set.of("name", "catalog_name", "schema_name", "model_name", "owner");

    private static final Set<Class<?>> CREATES = Set.of(
            CreateCatalog.class,
            CreateSchema.class,
            CreateTable.class,
            ColumnInfo.class,
            CreateStagingTable.class,
            CreateVolumeRequestContent.class,
            CreateFunction.class,
            CreateFunctionRequest.class,
            CreateRegisteredModel.class,
            CreateModelVersion.class,
            CreateCredentialRequest.class,
            CreateExternalLocation.class,
            ValidateStorageCredential.class,
            ValidateCredentialRequest.class);

    private static final Set<Class<?>> WRAP_A_CREATE = Set.of(AdoptTable.class, AdoptModel.class);

    private static final Set<Class<?>> UPDATES = Set.of(
            UpdateContainer.class,
            UpdateTable.class,
            UpdateObject.class,
            UpdateModelVersion.class,
            UpdateCredentialRequest.class,
            UpdateExternalLocation.class);

    /** A body with this field is a copy of some catalog's answer. Its owner field only says who owns the original. */
    private static final String CREATED_AT = "created_at";

    private static final String UNDECLARED = "keydesk.undeclaredFields";

    @Override
    public void customize(JsonMapper.Builder mapper) {
        mapper.addHandler(new DeserializationProblemHandler() {
            @Override
            public boolean handleUnknownProperty(
                    DeserializationContext context,
                    JsonParser parser,
                    ValueDeserializer<?> deserializer,
                    Object target,
                    String field) {
                Class<?> request = deserializer.handledType();
                boolean known = whyUnsupported(field) != null || SETTABLE.contains(field) || field.equals(CREATED_AT);
                if (!known || !(CREATES.contains(request) || UPDATES.contains(request))) {
                    return false;
                }
                refuseOrCollect(field, context.readTree(parser));
                return true;
            }
        });
    }

    private static @Nullable Unsupported whyUnsupported(String field) {
        return UNSUPPORTED_FOR_DATABRICKS.containsKey(field) && DatabricksClient.sentCurrentRequest()
                ? UNSUPPORTED_FOR_DATABRICKS.get(field)
                : UNSUPPORTED.get(field);
    }

    private static void refuseOrCollect(String field, JsonNode value) {
        if (asksForNothing(value)) {
            return;
        }
        Unsupported unsupported = whyUnsupported(field);
        if (unsupported == null) {
            undeclared().set(field, value);
        } else if (!unsupported.harmless().contains(value.asString("").toUpperCase(Locale.ROOT))) {
            throw Failure.invalid("The field " + field + " is not supported: " + unsupported.reason() + ".");
        }
    }

    @Override
    public boolean supports(MethodParameter parameter, Type type, Class<? extends HttpMessageConverter<?>> converter) {
        return CREATES.contains(parameter.getParameterType()) || WRAP_A_CREATE.contains(parameter.getParameterType());
    }

    /** Refuses a create with a field that only another kind of object has, or that only a PATCH can set. */
    @Override
    public Object afterBodyRead(
            Object body,
            HttpInputMessage input,
            MethodParameter parameter,
            Type type,
            Class<? extends HttpMessageConverter<?>> converter) {
        ObjectNode given = undeclared();
        if (given.remove(CREATED_AT) != null) {
            given.remove("owner");
        }
        if (given.has("owner")) {
            throw Failure.invalid(
                    "The field owner cannot be set when an object is created. Its creator owns it, and can hand it over with a PATCH.");
        }
        if (!given.isEmpty()) {
            throw Failure.invalid("The field "
                    + given.propertyNames().iterator().next() + " cannot be set when this kind of object is created.");
        }
        return body;
    }

    /**
     * Refuses a PATCH that would change a field which its route cannot change. Clients send back what they have read,
     * so such a field passes if it is as it was.
     *
     * @param current the object as a GET shows it. It is read only if the request has such a field
     */
    static void refuseChanges(Supplier<Record> current) {
        ObjectNode given = undeclared().without(CREATED_AT);
        if (given.isEmpty()) {
            return;
        }
        JsonNode object = JsonMapper.shared().valueToTree(current.get());
        given.forEachEntry((field, value) -> {
            if (!isSame(field, value, object.path(field))) {
                throw Failure.invalid("The field " + field + " of this object cannot be changed."
                        + (field.equals("name") ? " To rename it, send new_name." : ""));
            }
        });
    }

    private static boolean isSame(String field, JsonNode given, JsonNode current) {
        if (!given.isString() || !current.isString()) {
            return given.equals(current);
        }
        if (NAMES.contains(field)) {
            return Name.fold(given.asString()).equals(Name.fold(current.asString()));
        }
        return field.equals("storage_location")
                ? given.equals(current)
                        || StoragePath.parse(given.asString()).toString().equals(current.asString())
                : given.equals(current);
    }

    private static boolean asksForNothing(JsonNode value) {
        if (value.isObject()) {
            return value.valueStream().allMatch(UnsupportedFieldCheck::asksForNothing);
        }
        return value.isNull()
                || (value.isArray() && value.isEmpty())
                || (value.isBoolean() && !value.asBoolean())
                || (value.isString() && value.asString().isEmpty());
    }

    /** Returns the known fields of the current request that its record does not declare. */
    private static ObjectNode undeclared() {
        RequestAttributes request = RequestContextHolder.currentRequestAttributes();
        if (request.getAttribute(UNDECLARED, RequestAttributes.SCOPE_REQUEST) instanceof ObjectNode collected) {
            return collected;
        }
        ObjectNode none = JsonMapper.shared().createObjectNode();
        request.setAttribute(UNDECLARED, none, RequestAttributes.SCOPE_REQUEST);
        return none;
    }
}
