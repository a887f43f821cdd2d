package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

public record FunctionInfo(
        String name,
        @JsonProperty("catalog_name") String catalogName,
        @JsonProperty("schema_name") String schemaName,
        @JsonProperty("input_params") @Nullable FunctionParameterInfos inputParams,
        @JsonProperty("data_type") String dataType,
        @JsonProperty("full_data_type") String fullDataType,
        @JsonProperty("return_params") @Nullable FunctionParameterInfos returnParams,
        @JsonProperty("routine_body") String routineBody,
        @JsonProperty("routine_definition") String routineDefinition,
        @JsonProperty("routine_dependencies") @Nullable DependencyList routineDependencies,
        @JsonProperty("parameter_style") @Nullable String parameterStyle,
        @JsonProperty("is_deterministic") @Nullable Boolean deterministic,
        @JsonProperty("sql_data_access") @Nullable String sqlDataAccess,
        @JsonProperty("is_null_call") @Nullable Boolean nullCall,
        @JsonProperty("security_type") @Nullable String securityType,
        @JsonProperty("specific_name") @Nullable String specificName,
        @Nullable String comment,
        @Nullable String properties,
        @JsonProperty("external_language") @Nullable String externalLanguage,
        @JsonProperty("full_name") String fullName,
        @Nullable String owner,
        @JsonProperty("created_at") long createdAt,
        @JsonProperty("created_by") String createdBy,
        @JsonProperty("updated_at") long updatedAt,
        @JsonProperty("updated_by") String updatedBy,
        @JsonProperty("function_id") String functionId) {}
