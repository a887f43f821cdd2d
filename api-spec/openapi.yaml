openapi: 3.1.0
info:
  description: "The Unity Catalog API, SCIM users, and Keydesk's own routes."
  title: Keydesk
  version: "1"
servers:
- url: /
security:
- bearer: []
paths:
  /api/1.0/unity-control/scim2/Me:
    get:
      operationId: getSelf
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/UserResource"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/UserResource"
          description: OK
      tags:
      - Users
  /api/1.0/unity-control/scim2/Users:
    get:
      operationId: listUsers
      parameters:
      - in: query
        name: filter
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: startIndex
        required: false
        schema:
          type: integer
          format: int32
          default: 1
      - in: query
        name: count
        required: false
        schema:
          type: integer
          format: int32
          default: 50
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/UserResourceList"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/UserResourceList"
          description: OK
      tags:
      - Users
    post:
      operationId: createUser
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/UserResource"
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/UserResource"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/UserResource"
          description: Created
      tags:
      - Users
  /api/1.0/unity-control/scim2/Users/{id}:
    delete:
      operationId: deleteUser
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            '*/*':
              schema:
                type: string
          description: OK
      tags:
      - Users
    get:
      operationId: getUser
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/UserResource"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/UserResource"
          description: OK
      tags:
      - Users
  /api/2.0/unity-catalog/temporary-path-credentials:
    post:
      operationId: generateTemporaryPathCredentials
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/GenerateTemporaryPathCredential"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/TemporaryCredentials"
          description: OK
      tags:
      - Temporary credentials
  /api/2.0/unity-catalog/temporary-table-credentials:
    post:
      operationId: generateTemporaryTableCredentials
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/GenerateTemporaryTableCredential"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/TemporaryCredentials"
          description: OK
      tags:
      - Temporary credentials
  /api/2.1/unity-catalog/catalogs:
    get:
      operationId: listCatalogs
      parameters:
      - in: query
        name: max_results
        required: false
        schema:
          type:
          - integer
          - "null"
          format: int32
      - in: query
        name: page_token
        required: false
        schema:
          type:
          - string
          - "null"
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListCatalogsResponse"
          description: OK
      tags:
      - Catalogs
    post:
      operationId: createCatalog
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/CreateCatalog"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/CatalogInfo"
          description: OK
      tags:
      - Catalogs
  /api/2.1/unity-catalog/catalogs/{name}:
    delete:
      operationId: deleteCatalog
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - in: query
        name: force
        required: false
        schema:
          type: boolean
          default: false
      responses:
        "200":
          content:
            '*/*':
              schema:
                type: string
          description: OK
      tags:
      - Catalogs
    get:
      operationId: getCatalog
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/CatalogInfo"
          description: OK
      tags:
      - Catalogs
    patch:
      operationId: updateCatalog
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/UpdateContainer"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/CatalogInfo"
          description: OK
      tags:
      - Catalogs
  /api/2.1/unity-catalog/credentials:
    get:
      operationId: listCredentials
      parameters:
      - in: query
        name: purpose
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: max_results
        required: false
        schema:
          type:
          - integer
          - "null"
          format: int32
      - in: query
        name: page_token
        required: false
        schema:
          type:
          - string
          - "null"
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListCredentialsResponse"
          description: OK
      tags:
      - Storage credentials
    post:
      operationId: createCredential
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/CreateCredentialRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/CredentialInfo"
          description: OK
      tags:
      - Storage credentials
  /api/2.1/unity-catalog/credentials/{name}:
    delete:
      operationId: deleteCredential
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - in: query
        name: force
        required: false
        schema:
          type: boolean
          default: false
      responses:
        "200":
          content:
            '*/*':
              schema:
                type: string
          description: OK
      tags:
      - Storage credentials
    get:
      operationId: getCredential
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/CredentialInfo"
          description: OK
      tags:
      - Storage credentials
    patch:
      operationId: updateCredential
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/UpdateCredentialRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/CredentialInfo"
          description: OK
      tags:
      - Storage credentials
  /api/2.1/unity-catalog/external-locations:
    get:
      operationId: listExternalLocations
      parameters:
      - in: query
        name: max_results
        required: false
        schema:
          type:
          - integer
          - "null"
          format: int32
      - in: query
        name: page_token
        required: false
        schema:
          type:
          - string
          - "null"
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListExternalLocationsResponse"
          description: OK
      tags:
      - External locations
    post:
      operationId: createExternalLocation
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/CreateExternalLocation"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ExternalLocationInfo"
          description: OK
      tags:
      - External locations
  /api/2.1/unity-catalog/external-locations/{name}:
    delete:
      operationId: deleteExternalLocation
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - in: query
        name: force
        required: false
        schema:
          type: boolean
          default: false
      responses:
        "200":
          content:
            '*/*':
              schema:
                type: string
          description: OK
      tags:
      - External locations
    get:
      operationId: getExternalLocation
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ExternalLocationInfo"
          description: OK
      tags:
      - External locations
    patch:
      operationId: updateExternalLocation
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/UpdateExternalLocation"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ExternalLocationInfo"
          description: OK
      tags:
      - External locations
  /api/2.1/unity-catalog/metastore_summary:
    get:
      operationId: getMetastoreSummary
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/MetastoreSummary"
          description: OK
      tags:
      - Metastore
  /api/2.1/unity-catalog/permissions/{securable_type}/{full_name}:
    get:
      operationId: getPermissions
      parameters:
      - in: path
        name: securable_type
        required: true
        schema:
          type: string
      - in: path
        name: full_name
        required: true
        schema:
          type: string
      - in: query
        name: principal
        required: false
        schema:
          type:
          - string
          - "null"
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PermissionsList"
          description: OK
      tags:
      - Grants
    patch:
      operationId: updatePermissions
      parameters:
      - in: path
        name: securable_type
        required: true
        schema:
          type: string
      - in: path
        name: full_name
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/UpdatePermissions"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PermissionsList"
          description: OK
      tags:
      - Grants
  /api/2.1/unity-catalog/schemas:
    get:
      operationId: listSchemas
      parameters:
      - in: query
        name: catalog_name
        required: true
        schema:
          type: string
      - in: query
        name: max_results
        required: false
        schema:
          type:
          - integer
          - "null"
          format: int32
      - in: query
        name: page_token
        required: false
        schema:
          type:
          - string
          - "null"
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListSchemasResponse"
          description: OK
      tags:
      - Schemas
    post:
      operationId: createSchema
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/CreateSchema"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SchemaInfo"
          description: OK
      tags:
      - Schemas
  /api/2.1/unity-catalog/schemas/{full_name}:
    delete:
      operationId: deleteSchema
      parameters:
      - in: path
        name: full_name
        required: true
        schema:
          type: string
      - in: query
        name: force
        required: false
        schema:
          type: boolean
          default: false
      responses:
        "200":
          content:
            '*/*':
              schema:
                type: string
          description: OK
      tags:
      - Schemas
    get:
      operationId: getSchema
      parameters:
      - in: path
        name: full_name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SchemaInfo"
          description: OK
      tags:
      - Schemas
    patch:
      operationId: updateSchema
      parameters:
      - in: path
        name: full_name
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/UpdateContainer"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SchemaInfo"
          description: OK
      tags:
      - Schemas
  /api/2.1/unity-catalog/staging-tables:
    post:
      operationId: createStagingTable
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/CreateStagingTable"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/StagingTableInfo"
          description: OK
      tags:
      - Tables
  /api/2.1/unity-catalog/tables:
    get:
      operationId: listTables
      parameters:
      - in: query
        name: catalog_name
        required: true
        schema:
          type: string
      - in: query
        name: schema_name
        required: true
        schema:
          type: string
      - in: query
        name: max_results
        required: false
        schema:
          type:
          - integer
          - "null"
          format: int32
      - in: query
        name: page_token
        required: false
        schema:
          type:
          - string
          - "null"
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListTablesResponse"
          description: OK
      tags:
      - Tables
    post:
      operationId: createTable
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/CreateTable"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/TableInfo"
          description: OK
      tags:
      - Tables
  /api/2.1/unity-catalog/tables/{full_name}:
    delete:
      operationId: deleteTable
      parameters:
      - in: path
        name: full_name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            '*/*':
              schema:
                type: string
          description: OK
      tags:
      - Tables
    get:
      operationId: getTable
      parameters:
      - in: path
        name: full_name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/TableInfo"
          description: OK
      tags:
      - Tables
    patch:
      operationId: updateTable
      parameters:
      - in: path
        name: full_name
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/UpdateTable"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/TableInfo"
          description: OK
      tags:
      - Tables
  /api/2.1/unity-catalog/temporary-path-credentials:
    post:
      operationId: generateTemporaryPathCredentials_1
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/GenerateTemporaryPathCredential"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/TemporaryCredentials"
          description: OK
      tags:
      - Temporary credentials
  /api/2.1/unity-catalog/temporary-table-credentials:
    post:
      operationId: generateTemporaryTableCredentials_1
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/GenerateTemporaryTableCredential"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/TemporaryCredentials"
          description: OK
      tags:
      - Temporary credentials
  /api/keydesk/v1/grants:
    get:
      operationId: listGrants
      parameters:
      - in: query
        name: principal
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: securable
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: privilege
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: as_of
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: include_ended
        required: false
        schema:
          type: boolean
          default: false
      - in: query
        name: max_results
        required: false
        schema:
          type:
          - integer
          - "null"
          format: int32
      - in: query
        name: page_token
        required: false
        schema:
          type:
          - string
          - "null"
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListGrantsResponse"
          description: OK
      tags:
      - Grants
  /api/keydesk/v1/principals/{name}/identity:
    delete:
      operationId: resetIdentity
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            '*/*':
              schema:
                type: string
          description: OK
      tags:
      - Users
components:
  schemas:
    Attribute:
      type: object
      properties:
        primary:
          type: boolean
        value:
          type: string
    AwsCredentials:
      type: object
      properties:
        access_key_id:
          type: string
        secret_access_key:
          type: string
        session_token:
          type: string
      required:
      - access_key_id
      - secret_access_key
      - session_token
    AwsIamRoleRequest:
      type: object
      properties:
        role_arn:
          type: string
      required:
      - role_arn
    AwsIamRoleResponse:
      type: object
      properties:
        external_id:
          type: string
        role_arn:
          type: string
        unity_catalog_iam_arn:
          type: string
      required:
      - external_id
      - role_arn
    CatalogInfo:
      type: object
      properties:
        comment:
          type: string
        created_at:
          type: integer
          format: int64
        created_by:
          type: string
        id:
          type: string
        name:
          type: string
        owner:
          type: string
        properties:
          type: object
          additionalProperties:
            type: string
        storage_location:
          type: string
        storage_root:
          type: string
        updated_at:
          type: integer
          format: int64
        updated_by:
          type: string
      required:
      - created_at
      - created_by
      - id
      - name
      - properties
      - updated_at
      - updated_by
    ColumnInfo:
      type: object
      properties:
        comment:
          type: string
        name:
          type: string
        nullable:
          type: boolean
        partition_index:
          type: integer
          format: int32
        position:
          type: integer
          format: int32
        type_interval_type:
          type: string
        type_json:
          type: string
        type_name:
          type: string
        type_precision:
          type: integer
          format: int32
        type_scale:
          type: integer
          format: int32
        type_text:
          type: string
      required:
      - name
      - type_text
    CreateCatalog:
      type: object
      properties:
        comment:
          type: string
        name:
          type: string
        properties:
          type: object
          additionalProperties:
            type: string
        storage_root:
          type: string
      required:
      - name
    CreateCredentialRequest:
      type: object
      properties:
        aws_iam_role:
          $ref: "#/components/schemas/AwsIamRoleRequest"
        comment:
          type: string
        name:
          type: string
        purpose:
          type: string
      required:
      - aws_iam_role
      - name
    CreateExternalLocation:
      type: object
      properties:
        comment:
          type: string
        credential_name:
          type: string
        name:
          type: string
        url:
          type: string
      required:
      - credential_name
      - name
      - url
    CreateSchema:
      type: object
      properties:
        catalog_name:
          type: string
        comment:
          type: string
        name:
          type: string
        properties:
          type: object
          additionalProperties:
            type: string
        storage_root:
          type: string
      required:
      - catalog_name
      - name
    CreateStagingTable:
      type: object
      properties:
        catalog_name:
          type: string
        name:
          type: string
        schema_name:
          type: string
      required:
      - catalog_name
      - name
      - schema_name
    CreateTable:
      type: object
      properties:
        catalog_name:
          type: string
        columns:
          type: array
          items:
            $ref: "#/components/schemas/ColumnInfo"
        comment:
          type: string
        data_source_format:
          type: string
        name:
          type: string
        properties:
          type: object
          additionalProperties:
            type: string
        schema_name:
          type: string
        storage_location:
          type: string
        table_type:
          type: string
      required:
      - catalog_name
      - name
      - schema_name
      - table_type
    CredentialInfo:
      type: object
      properties:
        aws_iam_role:
          $ref: "#/components/schemas/AwsIamRoleResponse"
        comment:
          type: string
        created_at:
          type: integer
          format: int64
        created_by:
          type: string
        full_name:
          type: string
        id:
          type: string
        name:
          type: string
        owner:
          type: string
        purpose:
          type: string
        updated_at:
          type: integer
          format: int64
        updated_by:
          type: string
      required:
      - aws_iam_role
      - created_at
      - created_by
      - full_name
      - id
      - name
      - purpose
      - updated_at
      - updated_by
    ExternalLocationInfo:
      type: object
      properties:
        comment:
          type: string
        created_at:
          type: integer
          format: int64
        created_by:
          type: string
        credential_id:
          type: string
        credential_name:
          type: string
        id:
          type: string
        name:
          type: string
        owner:
          type: string
        updated_at:
          type: integer
          format: int64
        updated_by:
          type: string
        url:
          type: string
      required:
      - created_at
      - created_by
      - credential_id
      - id
      - name
      - updated_at
      - updated_by
      - url
    GenerateTemporaryPathCredential:
      type: object
      properties:
        operation:
          type: string
        url:
          type: string
      required:
      - operation
      - url
    GenerateTemporaryTableCredential:
      type: object
      properties:
        operation:
          type: string
        table_id:
          type: string
      required:
      - operation
      - table_id
    GrantRecord:
      type: object
      properties:
        expires_at:
          type: string
        granted_at:
          type: string
        granted_by:
          type: string
        principal:
          type: string
        privilege:
          type: string
        reason:
          type: string
        revoke_reason:
          type: string
        revoked_at:
          type: string
        revoked_by:
          type: string
        securable:
          type: string
        securable_type:
          type: string
      required:
      - granted_at
      - granted_by
      - principal
      - privilege
      - securable
      - securable_type
    ListCatalogsResponse:
      type: object
      properties:
        catalogs:
          type: array
          items:
            $ref: "#/components/schemas/CatalogInfo"
        next_page_token:
          type: string
      required:
      - catalogs
    ListCredentialsResponse:
      type: object
      properties:
        credentials:
          type: array
          items:
            $ref: "#/components/schemas/CredentialInfo"
        next_page_token:
          type: string
      required:
      - credentials
    ListExternalLocationsResponse:
      type: object
      properties:
        external_locations:
          type: array
          items:
            $ref: "#/components/schemas/ExternalLocationInfo"
        next_page_token:
          type: string
      required:
      - external_locations
    ListGrantsResponse:
      type: object
      properties:
        grants:
          type: array
          items:
            $ref: "#/components/schemas/GrantRecord"
        next_page_token:
          type: string
      required:
      - grants
    ListSchemasResponse:
      type: object
      properties:
        next_page_token:
          type: string
        schemas:
          type: array
          items:
            $ref: "#/components/schemas/SchemaInfo"
      required:
      - schemas
    ListTablesResponse:
      type: object
      properties:
        next_page_token:
          type: string
        tables:
          type: array
          items:
            $ref: "#/components/schemas/TableInfo"
      required:
      - tables
    Meta:
      type: object
      properties:
        created:
          type: string
        lastModified:
          type: string
        resourceType:
          type: string
    MetastoreSummary:
      type: object
      properties:
        metastore_id:
          type: string
      required:
      - metastore_id
    PermissionsChange:
      type: object
      properties:
        add:
          type: array
          items:
            type: string
        expires_at:
          type: string
        principal:
          type: string
        reason:
          type: string
        remove:
          type: array
          items:
            type: string
      required:
      - principal
    PermissionsList:
      type: object
      properties:
        privilege_assignments:
          type: array
          items:
            $ref: "#/components/schemas/PrivilegeAssignment"
      required:
      - privilege_assignments
    PrivilegeAssignment:
      type: object
      properties:
        principal:
          type: string
        privileges:
          type: array
          items:
            type: string
      required:
      - principal
      - privileges
    SchemaInfo:
      type: object
      properties:
        catalog_name:
          type: string
        comment:
          type: string
        created_at:
          type: integer
          format: int64
        created_by:
          type: string
        full_name:
          type: string
        name:
          type: string
        owner:
          type: string
        properties:
          type: object
          additionalProperties:
            type: string
        schema_id:
          type: string
        storage_location:
          type: string
        storage_root:
          type: string
        updated_at:
          type: integer
          format: int64
        updated_by:
          type: string
      required:
      - catalog_name
      - created_at
      - created_by
      - full_name
      - name
      - properties
      - schema_id
      - updated_at
      - updated_by
    StagingTableInfo:
      type: object
      properties:
        catalog_name:
          type: string
        id:
          type: string
        name:
          type: string
        schema_name:
          type: string
        staging_location:
          type: string
      required:
      - catalog_name
      - id
      - name
      - schema_name
      - staging_location
    TableInfo:
      type: object
      properties:
        catalog_name:
          type: string
        columns:
          type: array
          items:
            $ref: "#/components/schemas/ColumnInfo"
        comment:
          type: string
        created_at:
          type: integer
          format: int64
        created_by:
          type: string
        data_source_format:
          type: string
        name:
          type: string
        owner:
          type: string
        properties:
          type: object
          additionalProperties:
            type: string
        schema_name:
          type: string
        storage_location:
          type: string
        table_id:
          type: string
        table_type:
          type: string
        updated_at:
          type: integer
          format: int64
        updated_by:
          type: string
        view_definition:
          type: string
        view_dependencies: {}
      required:
      - catalog_name
      - columns
      - created_at
      - created_by
      - data_source_format
      - name
      - properties
      - schema_name
      - storage_location
      - table_id
      - table_type
      - updated_at
      - updated_by
    TemporaryCredentials:
      type: object
      properties:
        aws_temp_credentials:
          $ref: "#/components/schemas/AwsCredentials"
        expiration_time:
          type: integer
          format: int64
        url:
          type: string
      required:
      - expiration_time
      - url
    UpdateContainer:
      type: object
      properties:
        comment:
          type: string
        new_name:
          type: string
        owner:
          type: string
        properties:
          type: object
          additionalProperties:
            type: string
    UpdateCredentialRequest:
      type: object
      properties:
        aws_iam_role:
          $ref: "#/components/schemas/AwsIamRoleRequest"
        comment:
          type: string
        new_name:
          type: string
        owner:
          type: string
    UpdateExternalLocation:
      type: object
      properties:
        comment:
          type: string
        credential_name:
          type: string
        new_name:
          type: string
        owner:
          type: string
        url:
          type: string
    UpdatePermissions:
      type: object
      properties:
        changes:
          type: array
          items:
            $ref: "#/components/schemas/PermissionsChange"
      required:
      - changes
    UpdateTable:
      type: object
      properties:
        owner:
          type: string
      required:
      - owner
    UserResource:
      type: object
      properties:
        active:
          type: boolean
        displayName:
          type: string
        emails:
          type: array
          items:
            $ref: "#/components/schemas/Attribute"
        externalId:
          type: string
        id:
          type: string
        meta:
          $ref: "#/components/schemas/Meta"
        photos:
          type: array
          items:
            $ref: "#/components/schemas/Attribute"
        schemas:
          type: array
          items:
            type: string
        userName:
          type: string
    UserResourceList:
      type: object
      properties:
        Resources:
          type: array
          items:
            $ref: "#/components/schemas/UserResource"
        itemsPerPage:
          type: integer
          format: int32
        meta:
          $ref: "#/components/schemas/Meta"
        schemas:
          type: array
          items:
            type: string
        startIndex:
          type: integer
          format: int32
        totalResults:
          type: integer
          format: int64
      required:
      - Resources
      - itemsPerPage
      - meta
      - schemas
      - startIndex
      - totalResults
  securitySchemes:
    bearer:
      scheme: bearer
      type: http
