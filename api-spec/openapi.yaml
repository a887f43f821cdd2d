openapi: 3.1.0
info:
  description: "The Unity Catalog and Delta APIs, SCIM users, tokens, and Keydesk's\
    \ own routes."
  title: Keydesk
  version: "1"
servers:
- url: /
security:
- bearer: []
paths:
  /.well-known/databricks-config:
    get:
      operationId: getDatabricksHostMetadata
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DatabricksHostMetadata"
          description: OK
      security: []
      tags:
      - Tokens
  /api/1.0/unity-control/auth/logout:
    post:
      operationId: logout
      responses:
        "200":
          content:
            application/json:
              schema:
                type: object
                additionalProperties:
                  type: string
          description: OK
      tags:
      - Tokens
  /api/1.0/unity-control/auth/tokens:
    post:
      operationId: getTokenByForm
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/TokenRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/TokenResponse"
          description: OK
      security: []
      tags:
      - Tokens
  /api/1.0/unity-control/scim2/Groups:
    get:
      operationId: listGroups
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
      - in: query
        name: attributes
      - in: query
        name: excludedAttributes
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/GroupResourceList"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/GroupResourceList"
          description: OK
      tags:
      - Groups
    post:
      operationId: createGroup
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/GroupResource"
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/GroupResource"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/GroupResource"
          description: Created
      tags:
      - Groups
  /api/1.0/unity-control/scim2/Groups/{id}:
    delete:
      operationId: deleteGroup
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
      tags:
      - Groups
    get:
      operationId: getGroup
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - in: query
        name: attributes
      - in: query
        name: excludedAttributes
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/GroupResource"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/GroupResource"
          description: OK
      tags:
      - Groups
    patch:
      operationId: patchGroup
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/PatchRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/GroupResource"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/GroupResource"
          description: OK
      tags:
      - Groups
    put:
      operationId: updateGroup
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/GroupResource"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/GroupResource"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/GroupResource"
          description: OK
      tags:
      - Groups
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
  /api/1.0/unity-control/scim2/ResourceTypes:
    get:
      operationId: listScimResourceTypes
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DiscoveryListResourceType"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/DiscoveryListResourceType"
          description: OK
      tags:
      - Users
  /api/1.0/unity-control/scim2/ResourceTypes/{id}:
    get:
      operationId: getScimResourceType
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
                $ref: "#/components/schemas/ResourceType"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/ResourceType"
          description: OK
      tags:
      - Users
  /api/1.0/unity-control/scim2/Schemas:
    get:
      operationId: listScimSchemas
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DiscoveryListResourceSchema"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/DiscoveryListResourceSchema"
          description: OK
      tags:
      - Users
  /api/1.0/unity-control/scim2/Schemas/{id}:
    get:
      operationId: getScimSchema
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
                $ref: "#/components/schemas/ResourceSchema"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/ResourceSchema"
          description: OK
      tags:
      - Users
  /api/1.0/unity-control/scim2/ServiceProviderConfig:
    get:
      operationId: getScimConfig
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ServiceProviderConfig"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/ServiceProviderConfig"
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
      - in: query
        name: attributes
      - in: query
        name: excludedAttributes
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
      - in: query
        name: attributes
      - in: query
        name: excludedAttributes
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
    patch:
      operationId: patchUser
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/PatchRequest"
        required: true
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
    put:
      operationId: updateUser
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/UserResource"
        required: true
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
  /api/2.0/preview/scim/v2/Groups:
    get:
      operationId: listDatabricksGroups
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
          default: 1000
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DatabricksListDatabricksGroup"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/DatabricksListDatabricksGroup"
          description: OK
      tags:
      - Databricks SCIM
    post:
      operationId: createDatabricksGroup
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/DatabricksGroup"
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DatabricksGroup"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/DatabricksGroup"
          description: Created
      tags:
      - Databricks SCIM
  /api/2.0/preview/scim/v2/Groups/{id}:
    delete:
      operationId: deleteDatabricksGroup
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
      tags:
      - Databricks SCIM
    get:
      operationId: getDatabricksGroup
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
                $ref: "#/components/schemas/DatabricksGroup"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/DatabricksGroup"
          description: OK
      tags:
      - Databricks SCIM
    patch:
      operationId: patchDatabricksGroup
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/PatchRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DatabricksGroup"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/DatabricksGroup"
          description: OK
      tags:
      - Databricks SCIM
    put:
      operationId: updateDatabricksGroup
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/DatabricksGroup"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DatabricksGroup"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/DatabricksGroup"
          description: OK
      tags:
      - Databricks SCIM
  /api/2.0/preview/scim/v2/Me:
    get:
      operationId: getDatabricksSelf
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DatabricksUser"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/DatabricksUser"
          description: OK
      tags:
      - Databricks SCIM
  /api/2.0/preview/scim/v2/ServicePrincipals:
    get:
      operationId: listDatabricksServices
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
          default: 1000
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DatabricksListDatabricksService"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/DatabricksListDatabricksService"
          description: OK
      tags:
      - Databricks SCIM
    post:
      operationId: createDatabricksService
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/DatabricksService"
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DatabricksService"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/DatabricksService"
          description: Created
      tags:
      - Databricks SCIM
  /api/2.0/preview/scim/v2/ServicePrincipals/{id}:
    delete:
      operationId: deleteDatabricksService
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
      tags:
      - Databricks SCIM
    get:
      operationId: getDatabricksService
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
                $ref: "#/components/schemas/DatabricksService"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/DatabricksService"
          description: OK
      tags:
      - Databricks SCIM
    patch:
      operationId: patchDatabricksService
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/PatchRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DatabricksService"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/DatabricksService"
          description: OK
      tags:
      - Databricks SCIM
    put:
      operationId: updateDatabricksService
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/DatabricksService"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DatabricksService"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/DatabricksService"
          description: OK
      tags:
      - Databricks SCIM
  /api/2.0/preview/scim/v2/Users:
    get:
      operationId: listDatabricksUsers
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
          default: 1000
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DatabricksListDatabricksUser"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/DatabricksListDatabricksUser"
          description: OK
      tags:
      - Databricks SCIM
    post:
      operationId: createDatabricksUser
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/DatabricksUser"
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DatabricksUser"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/DatabricksUser"
          description: Created
      tags:
      - Databricks SCIM
  /api/2.0/preview/scim/v2/Users/{id}:
    delete:
      operationId: deleteDatabricksUser
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
      tags:
      - Databricks SCIM
    get:
      operationId: getDatabricksUser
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
                $ref: "#/components/schemas/DatabricksUser"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/DatabricksUser"
          description: OK
      tags:
      - Databricks SCIM
    patch:
      operationId: patchDatabricksUser
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/PatchRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DatabricksUser"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/DatabricksUser"
          description: OK
      tags:
      - Databricks SCIM
    put:
      operationId: updateDatabricksUser
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/DatabricksUser"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DatabricksUser"
            application/scim+json:
              schema:
                $ref: "#/components/schemas/DatabricksUser"
          description: OK
      tags:
      - Databricks SCIM
  /api/2.0/unity-catalog/temporary-model-version-credentials:
    post:
      operationId: generateTemporaryModelVersionCredentials_1
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/GenerateTemporaryModelVersionCredential"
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
  /api/2.0/unity-catalog/temporary-volume-credentials:
    post:
      operationId: generateTemporaryVolumeCredentials_1
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/GenerateTemporaryVolumeCredential"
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
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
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
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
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
  /api/2.1/unity-catalog/current-metastore-assignment:
    get:
      operationId: getMetastoreAssignment
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/MetastoreAssignment"
          description: OK
      tags:
      - Metastore
  /api/2.1/unity-catalog/delta/preview/commits:
    get:
      operationId: getCommits
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/DeltaGetCommits"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DeltaGetCommitsResponse"
          description: OK
      tags:
      - Delta commits
    post:
      operationId: commit
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/DeltaCommit"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                type: object
                additionalProperties:
                  type: string
          description: OK
      tags:
      - Delta commits
  /api/2.1/unity-catalog/delta/v1/catalogs/{catalog}/schemas/{schema}/staging-tables:
    post:
      operationId: createDeltaStagingTable
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: schema
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/DeltaCreateStagingTableRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DeltaStagingTableResponse"
          description: OK
      tags:
      - Delta
  /api/2.1/unity-catalog/delta/v1/catalogs/{catalog}/schemas/{schema}/tables:
    post:
      operationId: createDeltaTable
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: schema
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/DeltaCreateTableRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DeltaLoadTableResponse"
          description: OK
      tags:
      - Delta
  /api/2.1/unity-catalog/delta/v1/catalogs/{catalog}/schemas/{schema}/tables/{table}:
    delete:
      operationId: deleteDeltaTable
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: schema
        required: true
        schema:
          type: string
      - in: path
        name: table
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
      tags:
      - Delta
    get:
      operationId: loadDeltaTable
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: schema
        required: true
        schema:
          type: string
      - in: path
        name: table
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DeltaLoadTableResponse"
          description: OK
      tags:
      - Delta
    head:
      operationId: deltaTableExists
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: schema
        required: true
        schema:
          type: string
      - in: path
        name: table
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
      tags:
      - Delta
    post:
      operationId: updateDeltaTable
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: schema
        required: true
        schema:
          type: string
      - in: path
        name: table
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/DeltaUpdateTableRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DeltaLoadTableResponse"
          description: OK
      tags:
      - Delta
  /api/2.1/unity-catalog/delta/v1/catalogs/{catalog}/schemas/{schema}/tables/{table}/credentials:
    get:
      operationId: getDeltaTableCredentials
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: schema
        required: true
        schema:
          type: string
      - in: path
        name: table
        required: true
        schema:
          type: string
      - in: query
        name: operation
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DeltaCredentialsResponse"
          description: OK
      tags:
      - Delta
  /api/2.1/unity-catalog/delta/v1/catalogs/{catalog}/schemas/{schema}/tables/{table}/metrics:
    post:
      operationId: reportDeltaMetrics
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: schema
        required: true
        schema:
          type: string
      - in: path
        name: table
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/DeltaReportMetricsRequest"
        required: true
      responses:
        "204":
          description: No Content
      tags:
      - Delta
  /api/2.1/unity-catalog/delta/v1/catalogs/{catalog}/schemas/{schema}/tables/{table}/rename:
    post:
      operationId: renameDeltaTable
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: schema
        required: true
        schema:
          type: string
      - in: path
        name: table
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/DeltaRenameTableRequest"
        required: true
      responses:
        "204":
          description: No Content
      tags:
      - Delta
  /api/2.1/unity-catalog/delta/v1/config:
    get:
      operationId: getDeltaConfig
      parameters:
      - in: query
        name: catalog
        required: true
        schema:
          type: string
      - in: query
        name: protocol-versions
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DeltaCatalogConfig"
          description: OK
      tags:
      - Delta
  /api/2.1/unity-catalog/delta/v1/staging-tables/{table_id}/credentials:
    get:
      operationId: getDeltaStagingCredentials
      parameters:
      - in: path
        name: table_id
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DeltaCredentialsResponse"
          description: OK
      tags:
      - Delta
  /api/2.1/unity-catalog/delta/v1/temporary-path-credentials:
    get:
      operationId: getDeltaPathCredentials
      parameters:
      - in: query
        name: location
        required: true
        schema:
          type: string
      - in: query
        name: operation
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DeltaCredentialsResponse"
          description: OK
      tags:
      - Delta
  /api/2.1/unity-catalog/effective-permissions/{securable_type}/{full_name}:
    get:
      operationId: getEffectivePermissions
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
          type: string
          default: ""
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
                $ref: "#/components/schemas/EffectivePermissionsList"
          description: OK
      tags:
      - Grants
  /api/2.1/unity-catalog/effective-privilege-assignments/{securable_type}/{full_name}:
    get:
      operationId: listEffectivePrivilegeAssignments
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
          type: string
          default: ""
      - in: query
        name: page_size
        required: false
        schema:
          type: integer
          format: int32
          default: 0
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
                $ref: "#/components/schemas/ListEffectivePrivilegeAssignmentsResponse"
          description: OK
      tags:
      - Grants
  /api/2.1/unity-catalog/entity-tag-assignments:
    post:
      operationId: createTagAssignment
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/EntityTagAssignment"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/EntityTagAssignment"
          description: OK
      tags:
      - Tags
  /api/2.1/unity-catalog/entity-tag-assignments/{entity_type}/{entity_name}/tags:
    get:
      operationId: listTagAssignments
      parameters:
      - in: path
        name: entity_type
        required: true
        schema:
          type: string
      - in: path
        name: entity_name
        required: true
        schema:
          type: string
      - in: query
        name: max_results
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListEntityTagAssignmentsResponse"
          description: OK
      tags:
      - Tags
  /api/2.1/unity-catalog/entity-tag-assignments/{entity_type}/{entity_name}/tags/{tag_key}:
    delete:
      operationId: deleteTagAssignment
      parameters:
      - in: path
        name: entity_type
        required: true
        schema:
          type: string
      - in: path
        name: entity_name
        required: true
        schema:
          type: string
      - in: path
        name: tag_key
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
      - Tags
    get:
      operationId: getTagAssignment
      parameters:
      - in: path
        name: entity_type
        required: true
        schema:
          type: string
      - in: path
        name: entity_name
        required: true
        schema:
          type: string
      - in: path
        name: tag_key
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/EntityTagAssignment"
          description: OK
      tags:
      - Tags
    patch:
      operationId: updateTagAssignment
      parameters:
      - in: path
        name: entity_type
        required: true
        schema:
          type: string
      - in: path
        name: entity_name
        required: true
        schema:
          type: string
      - in: path
        name: tag_key
        required: true
        schema:
          type: string
      - in: query
        name: update_mask
        required: false
        schema:
          type: string
          default: tag_value
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/EntityTagAssignment"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/EntityTagAssignment"
          description: OK
      tags:
      - Tags
  /api/2.1/unity-catalog/external-locations:
    get:
      operationId: listExternalLocations
      parameters:
      - in: query
        name: max_results
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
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
  /api/2.1/unity-catalog/functions:
    get:
      operationId: listFunctions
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
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListFunctionsResponse"
          description: OK
      tags:
      - Functions
    post:
      operationId: createFunction
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/CreateFunctionRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/FunctionInfo"
          description: OK
      tags:
      - Functions
  /api/2.1/unity-catalog/functions/{name}:
    delete:
      operationId: deleteFunction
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
      - Functions
    get:
      operationId: getFunction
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
                $ref: "#/components/schemas/FunctionInfo"
          description: OK
      tags:
      - Functions
    patch:
      operationId: updateFunction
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
              $ref: "#/components/schemas/UpdateObject"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/FunctionInfo"
          description: OK
      tags:
      - Functions
  /api/2.1/unity-catalog/iceberg-rest/v1/aws/s3/sign:
    post:
      operationId: signS3Request
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/IcebergSignRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergSignResult"
          description: OK
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg-rest/v1/catalogs/{catalog}/namespaces:
    get:
      operationId: listNamespaces
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: query
        name: parent
        required: false
        schema:
          type: string
          default: ""
      - in: query
        name: pageToken
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: pageSize
        required: false
        schema:
          type:
          - integer
          - "null"
          format: int32
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergNamespaces"
          description: OK
      tags:
      - Iceberg
    post:
      operationId: createNamespace
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/IcebergNamespace"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergNamespace"
          description: OK
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg-rest/v1/catalogs/{catalog}/namespaces/{namespace}:
    delete:
      operationId: dropNamespace_1
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
      tags:
      - Iceberg
    get:
      operationId: loadNamespace_1
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergNamespace"
          description: OK
      tags:
      - Iceberg
    head:
      operationId: namespaceExists_1
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg-rest/v1/catalogs/{catalog}/namespaces/{namespace}/properties:
    post:
      operationId: updateNamespace_1
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/IcebergPropertyChanges"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergPropertiesChanged"
          description: OK
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg-rest/v1/catalogs/{catalog}/namespaces/{namespace}/register:
    post:
      operationId: registerIcebergTable_1
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/IcebergRegister"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergLoadResult"
          description: OK
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg-rest/v1/catalogs/{catalog}/namespaces/{namespace}/register-view:
    post:
      operationId: registerIcebergView_1
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/IcebergRegister"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergLoadResult"
          description: OK
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg-rest/v1/catalogs/{catalog}/namespaces/{namespace}/tables:
    get:
      operationId: listIcebergTables
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: query
        name: pageToken
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: pageSize
        required: false
        schema:
          type:
          - integer
          - "null"
          format: int32
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergIdentifiers"
          description: OK
      tags:
      - Iceberg
    post:
      operationId: createIcebergTable
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergLoadResult"
          description: OK
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg-rest/v1/catalogs/{catalog}/namespaces/{namespace}/tables/{table}:
    delete:
      operationId: dropIcebergTable
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: path
        name: table
        required: true
        schema:
          type: string
      - in: query
        name: purgeRequested
        required: false
        schema:
          type: boolean
          default: false
      responses:
        "204":
          description: No Content
      tags:
      - Iceberg
    get:
      operationId: loadIcebergTable
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: path
        name: table
        required: true
        schema:
          type: string
      - in: query
        name: snapshots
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
                $ref: "#/components/schemas/IcebergLoadResult"
          description: OK
      tags:
      - Iceberg
    head:
      operationId: icebergTableExists
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: path
        name: table
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
      tags:
      - Iceberg
    post:
      operationId: commitIcebergTable
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: path
        name: table
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergLoadResult"
          description: OK
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg-rest/v1/catalogs/{catalog}/namespaces/{namespace}/tables/{table}/credentials:
    get:
      operationId: loadIcebergCredentials
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: path
        name: table
        required: true
        schema:
          type: string
      - in: query
        name: table-id
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: user-id
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: planId
        required: false
        schema:
          type: string
          default: ""
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergCredentials"
          description: OK
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg-rest/v1/catalogs/{catalog}/namespaces/{namespace}/tables/{table}/metrics:
    post:
      operationId: reportIcebergMetrics_1
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: path
        name: table
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              type: object
        required: true
      responses:
        "204":
          description: No Content
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg-rest/v1/catalogs/{catalog}/namespaces/{namespace}/tables/{table}/sign:
    post:
      operationId: signIcebergRequest
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: path
        name: table
        required: true
        schema:
          type: string
      - in: query
        name: table-id
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: user-id
        required: false
        schema:
          type:
          - string
          - "null"
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/IcebergSignRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergSignResult"
          description: OK
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg-rest/v1/catalogs/{catalog}/namespaces/{namespace}/views:
    get:
      operationId: listIcebergViews
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: query
        name: pageToken
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: pageSize
        required: false
        schema:
          type:
          - integer
          - "null"
          format: int32
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergIdentifiers"
          description: OK
      tags:
      - Iceberg
    post:
      operationId: createIcebergView
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergLoadResult"
          description: OK
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg-rest/v1/catalogs/{catalog}/namespaces/{namespace}/views/{view}:
    delete:
      operationId: dropIcebergView_1
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: path
        name: view
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
      tags:
      - Iceberg
    get:
      operationId: loadIcebergView_1
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: path
        name: view
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergLoadResult"
          description: OK
      tags:
      - Iceberg
    head:
      operationId: icebergViewExists_1
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: path
        name: view
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
      tags:
      - Iceberg
    post:
      operationId: commitIcebergView_1
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: path
        name: view
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergLoadResult"
          description: OK
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg-rest/v1/catalogs/{catalog}/tables/rename:
    post:
      operationId: renameIcebergTable_1
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/IcebergRename"
        required: true
      responses:
        "204":
          description: No Content
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg-rest/v1/catalogs/{catalog}/transactions/commit:
    post:
      operationId: commitIcebergTransaction
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              type: object
        required: true
      responses:
        "204":
          description: No Content
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg-rest/v1/catalogs/{catalog}/views/rename:
    post:
      operationId: renameIcebergView_1
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/IcebergRename"
        required: true
      responses:
        "204":
          description: No Content
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg-rest/v1/config:
    get:
      operationId: getIcebergConfig
      parameters:
      - in: query
        name: warehouse
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergConfig"
          description: OK
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg-rest/v1/oauth/tokens:
    post:
      operationId: getTokenByForm_1
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/TokenResponse"
          description: OK
      security: []
      tags:
      - Tokens
  /api/2.1/unity-catalog/iceberg/v1/aws/s3/sign:
    post:
      operationId: signS3Request_1
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/IcebergSignRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergSignResult"
          description: OK
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg/v1/catalogs/{catalog}/namespaces:
    get:
      operationId: listNamespaces_1
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: query
        name: parent
        required: false
        schema:
          type: string
          default: ""
      - in: query
        name: pageToken
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: pageSize
        required: false
        schema:
          type:
          - integer
          - "null"
          format: int32
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergNamespaces"
          description: OK
      tags:
      - Iceberg
    post:
      operationId: createNamespace_1
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/IcebergNamespace"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergNamespace"
          description: OK
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg/v1/catalogs/{catalog}/namespaces/{namespace}:
    delete:
      operationId: dropNamespace
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
      tags:
      - Iceberg
    get:
      operationId: loadNamespace
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergNamespace"
          description: OK
      tags:
      - Iceberg
    head:
      operationId: namespaceExists
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg/v1/catalogs/{catalog}/namespaces/{namespace}/properties:
    post:
      operationId: updateNamespace
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/IcebergPropertyChanges"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergPropertiesChanged"
          description: OK
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg/v1/catalogs/{catalog}/namespaces/{namespace}/register:
    post:
      operationId: registerIcebergTable
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/IcebergRegister"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergLoadResult"
          description: OK
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg/v1/catalogs/{catalog}/namespaces/{namespace}/register-view:
    post:
      operationId: registerIcebergView
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/IcebergRegister"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergLoadResult"
          description: OK
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg/v1/catalogs/{catalog}/namespaces/{namespace}/tables:
    get:
      operationId: listIcebergTables_1
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: query
        name: pageToken
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: pageSize
        required: false
        schema:
          type:
          - integer
          - "null"
          format: int32
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergIdentifiers"
          description: OK
      tags:
      - Iceberg
    post:
      operationId: createIcebergTable_1
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergLoadResult"
          description: OK
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg/v1/catalogs/{catalog}/namespaces/{namespace}/tables/{table}:
    delete:
      operationId: dropIcebergTable_1
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: path
        name: table
        required: true
        schema:
          type: string
      - in: query
        name: purgeRequested
        required: false
        schema:
          type: boolean
          default: false
      responses:
        "204":
          description: No Content
      tags:
      - Iceberg
    get:
      operationId: loadIcebergTable_1
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: path
        name: table
        required: true
        schema:
          type: string
      - in: query
        name: snapshots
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
                $ref: "#/components/schemas/IcebergLoadResult"
          description: OK
      tags:
      - Iceberg
    head:
      operationId: icebergTableExists_1
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: path
        name: table
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
      tags:
      - Iceberg
    post:
      operationId: commitIcebergTable_1
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: path
        name: table
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergLoadResult"
          description: OK
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg/v1/catalogs/{catalog}/namespaces/{namespace}/tables/{table}/credentials:
    get:
      operationId: loadIcebergCredentials_1
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: path
        name: table
        required: true
        schema:
          type: string
      - in: query
        name: table-id
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: user-id
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: planId
        required: false
        schema:
          type: string
          default: ""
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergCredentials"
          description: OK
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg/v1/catalogs/{catalog}/namespaces/{namespace}/tables/{table}/metrics:
    post:
      operationId: reportIcebergMetrics
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: path
        name: table
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              type: object
        required: true
      responses:
        "204":
          description: No Content
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg/v1/catalogs/{catalog}/namespaces/{namespace}/tables/{table}/sign:
    post:
      operationId: signIcebergRequest_1
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: path
        name: table
        required: true
        schema:
          type: string
      - in: query
        name: table-id
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: user-id
        required: false
        schema:
          type:
          - string
          - "null"
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/IcebergSignRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergSignResult"
          description: OK
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg/v1/catalogs/{catalog}/namespaces/{namespace}/views:
    get:
      operationId: listIcebergViews_1
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: query
        name: pageToken
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: pageSize
        required: false
        schema:
          type:
          - integer
          - "null"
          format: int32
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergIdentifiers"
          description: OK
      tags:
      - Iceberg
    post:
      operationId: createIcebergView_1
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergLoadResult"
          description: OK
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg/v1/catalogs/{catalog}/namespaces/{namespace}/views/{view}:
    delete:
      operationId: dropIcebergView
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: path
        name: view
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
      tags:
      - Iceberg
    get:
      operationId: loadIcebergView
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: path
        name: view
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergLoadResult"
          description: OK
      tags:
      - Iceberg
    head:
      operationId: icebergViewExists
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: path
        name: view
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
      tags:
      - Iceberg
    post:
      operationId: commitIcebergView
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: path
        name: view
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergLoadResult"
          description: OK
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg/v1/catalogs/{catalog}/tables/rename:
    post:
      operationId: renameIcebergTable
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/IcebergRename"
        required: true
      responses:
        "204":
          description: No Content
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg/v1/catalogs/{catalog}/transactions/commit:
    post:
      operationId: commitIcebergTransaction_1
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              type: object
        required: true
      responses:
        "204":
          description: No Content
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg/v1/catalogs/{catalog}/views/rename:
    post:
      operationId: renameIcebergView
      parameters:
      - in: path
        name: catalog
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/IcebergRename"
        required: true
      responses:
        "204":
          description: No Content
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg/v1/config:
    get:
      operationId: getIcebergConfig_1
      parameters:
      - in: query
        name: warehouse
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IcebergConfig"
          description: OK
      tags:
      - Iceberg
  /api/2.1/unity-catalog/iceberg/v1/oauth/tokens:
    post:
      operationId: getTokenByForm_2
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/TokenResponse"
          description: OK
      security: []
      tags:
      - Tokens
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
  /api/2.1/unity-catalog/metastores:
    get:
      operationId: listMetastores
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListMetastoresResponse"
          description: OK
      tags:
      - Metastore
  /api/2.1/unity-catalog/metastores/{id}:
    get:
      operationId: getMetastore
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
                $ref: "#/components/schemas/MetastoreInfo"
          description: OK
      tags:
      - Metastore
  /api/2.1/unity-catalog/models:
    get:
      operationId: listRegisteredModels
      parameters:
      - in: query
        name: catalog_name
        required: false
        schema:
          type: string
          default: ""
      - in: query
        name: schema_name
        required: false
        schema:
          type: string
          default: ""
      - in: query
        name: max_results
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListRegisteredModelsResponse"
          description: OK
      tags:
      - Models
    post:
      operationId: createRegisteredModel
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/CreateRegisteredModel"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/RegisteredModelInfo"
          description: OK
      tags:
      - Models
  /api/2.1/unity-catalog/models/versions:
    post:
      operationId: createModelVersion
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/CreateModelVersion"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ModelVersionInfo"
          description: OK
      tags:
      - Models
  /api/2.1/unity-catalog/models/{full_name}:
    delete:
      operationId: deleteRegisteredModel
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
      - Models
    get:
      operationId: getRegisteredModel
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
                $ref: "#/components/schemas/RegisteredModelInfo"
          description: OK
      tags:
      - Models
    patch:
      operationId: updateRegisteredModel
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
              $ref: "#/components/schemas/UpdateObject"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/RegisteredModelInfo"
          description: OK
      tags:
      - Models
  /api/2.1/unity-catalog/models/{full_name}/versions:
    get:
      operationId: listModelVersions
      parameters:
      - in: path
        name: full_name
        required: true
        schema:
          type: string
      - in: query
        name: max_results
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListModelVersionsResponse"
          description: OK
      tags:
      - Models
  /api/2.1/unity-catalog/models/{full_name}/versions/{version}:
    delete:
      operationId: deleteModelVersion
      parameters:
      - in: path
        name: full_name
        required: true
        schema:
          type: string
      - in: path
        name: version
        required: true
        schema:
          type: integer
          format: int64
      responses:
        "200":
          content:
            '*/*':
              schema:
                type: string
          description: OK
      tags:
      - Models
    get:
      operationId: getModelVersion
      parameters:
      - in: path
        name: full_name
        required: true
        schema:
          type: string
      - in: path
        name: version
        required: true
        schema:
          type: integer
          format: int64
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ModelVersionInfo"
          description: OK
      tags:
      - Models
    patch:
      operationId: updateModelVersion
      parameters:
      - in: path
        name: full_name
        required: true
        schema:
          type: string
      - in: path
        name: version
        required: true
        schema:
          type: integer
          format: int64
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/UpdateModelVersion"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ModelVersionInfo"
          description: OK
      tags:
      - Models
  /api/2.1/unity-catalog/models/{full_name}/versions/{version}/finalize:
    patch:
      operationId: finalizeModelVersion
      parameters:
      - in: path
        name: full_name
        required: true
        schema:
          type: string
      - in: path
        name: version
        required: true
        schema:
          type: integer
          format: int64
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/FinalizeModelVersion"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ModelVersionInfo"
          description: OK
      tags:
      - Models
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
  /api/2.1/unity-catalog/privilege-assignments/{securable_type}/{full_name}:
    get:
      operationId: listPrivilegeAssignments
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
      - in: query
        name: page_size
        required: false
        schema:
          type: integer
          format: int32
          default: 0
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
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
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
  /api/2.1/unity-catalog/storage-credentials:
    get:
      operationId: listStorageCredentials
      parameters:
      - in: query
        name: max_results
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListStorageCredentialsResponse"
          description: OK
      tags:
      - Storage credentials
    post:
      operationId: createStorageCredential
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
  /api/2.1/unity-catalog/storage-credentials/{name}:
    delete:
      operationId: deleteStorageCredential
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
      operationId: getStorageCredential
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
      operationId: updateStorageCredential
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
  /api/2.1/unity-catalog/table-summaries:
    get:
      operationId: listTableSummaries
      parameters:
      - in: query
        name: catalog_name
        required: true
        schema:
          type: string
      - in: query
        name: schema_name_pattern
        required: false
        schema:
          type: string
          default: '%'
      - in: query
        name: table_name_pattern
        required: false
        schema:
          type: string
          default: '%'
      - in: query
        name: max_results
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListTableSummariesResponse"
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
        name: omit_columns
        required: false
        schema:
          type: boolean
          default: false
      - in: query
        name: omit_properties
        required: false
        schema:
          type: boolean
          default: false
      - in: query
        name: omit_username
        required: false
        schema:
          type: boolean
          default: false
      - in: query
        name: max_results
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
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
  /api/2.1/unity-catalog/tables/{full_name}/exists:
    get:
      operationId: tableExists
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
                $ref: "#/components/schemas/TableExistsResponse"
          description: OK
      tags:
      - Tables
  /api/2.1/unity-catalog/temporary-model-version-credentials:
    post:
      operationId: generateTemporaryModelVersionCredentials
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/GenerateTemporaryModelVersionCredential"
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
  /api/2.1/unity-catalog/temporary-volume-credentials:
    post:
      operationId: generateTemporaryVolumeCredentials
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/GenerateTemporaryVolumeCredential"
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
  /api/2.1/unity-catalog/validate-credentials:
    post:
      operationId: validateCredential
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ValidateCredentialRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ValidationResponse"
          description: OK
      tags:
      - Storage checks
  /api/2.1/unity-catalog/validate-storage-credentials:
    post:
      operationId: validateStorageCredential
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ValidateStorageCredential"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ValidationResponse"
          description: OK
      tags:
      - Storage checks
  /api/2.1/unity-catalog/volumes:
    get:
      operationId: listVolumes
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
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListVolumesResponseContent"
          description: OK
      tags:
      - Volumes
    post:
      operationId: createVolume
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/CreateVolumeRequestContent"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/VolumeInfo"
          description: OK
      tags:
      - Volumes
  /api/2.1/unity-catalog/volumes/{name}:
    delete:
      operationId: deleteVolume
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
      - Volumes
    get:
      operationId: getVolume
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
                $ref: "#/components/schemas/VolumeInfo"
          description: OK
      tags:
      - Volumes
    patch:
      operationId: updateVolume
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
              $ref: "#/components/schemas/UpdateObject"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/VolumeInfo"
          description: OK
      tags:
      - Volumes
  /api/keydesk/v1/access-grants:
    post:
      operationId: grantAccess
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/GrantAccess"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/GrantAccessResponse"
          description: OK
      tags:
      - Grants
  /api/keydesk/v1/access-requests:
    get:
      operationId: listAccessRequests
      parameters:
      - in: query
        name: state
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: max_results
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListAccessRequestsResponse"
          description: OK
      tags:
      - Grants
    post:
      operationId: createAccessRequest
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/CreateAccessRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/AccessRequestRecord"
          description: OK
      tags:
      - Grants
  /api/keydesk/v1/access-requests/{id}:
    get:
      operationId: getAccessRequest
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
                $ref: "#/components/schemas/AccessRequestRecord"
          description: OK
      tags:
      - Grants
  /api/keydesk/v1/access-requests/{id}/approve:
    post:
      operationId: approveAccessRequest
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/AnswerAccessRequest"
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/AccessRequestRecord"
          description: OK
      tags:
      - Grants
  /api/keydesk/v1/access-requests/{id}/deny:
    post:
      operationId: denyAccessRequest
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/AnswerAccessRequest"
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/AccessRequestRecord"
          description: OK
      tags:
      - Grants
  /api/keydesk/v1/access-requests/{id}/withdraw:
    post:
      operationId: withdrawAccessRequest
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/AnswerAccessRequest"
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/AccessRequestRecord"
          description: OK
      tags:
      - Grants
  /api/keydesk/v1/access/{securable_type}/{full_name}:
    get:
      operationId: listAccess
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
        name: action
        required: false
        schema:
          type: string
          default: READ
      - in: query
        name: as_of
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: max_results
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListAccessResponse"
            text/csv:
              schema:
                $ref: "#/components/schemas/ListAccessResponse"
          description: OK
      tags:
      - Audit
  /api/keydesk/v1/access/{securable_type}/{full_name}/explain:
    get:
      operationId: explainAccess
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
          type: string
          default: ""
      - in: query
        name: action
        required: false
        schema:
          type: string
          default: READ
      - in: query
        name: as_of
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
                $ref: "#/components/schemas/ExplainResponse"
            text/csv:
              schema:
                $ref: "#/components/schemas/ExplainResponse"
          description: OK
      tags:
      - Audit
  /api/keydesk/v1/adopted-models:
    post:
      operationId: adoptModel
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/AdoptModel"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/RegisteredModelInfo"
          description: OK
      tags:
      - Models
  /api/keydesk/v1/adopted-models/{full_name}/versions:
    post:
      operationId: adoptModelVersion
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
              $ref: "#/components/schemas/AdoptModelVersion"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ModelVersionInfo"
          description: OK
      tags:
      - Models
  /api/keydesk/v1/adopted-tables:
    post:
      operationId: adoptTable
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/AdoptTable"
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
  /api/keydesk/v1/audit:
    get:
      operationId: listAuditEvents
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
        name: within
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: action
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: outcome
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: access_key_id
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: probe
        required: false
        schema:
          type:
          - boolean
          - "null"
      - in: query
        name: from
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: to
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: max_results
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListAuditResponse"
            text/csv:
              schema:
                $ref: "#/components/schemas/ListAuditResponse"
          description: OK
      tags:
      - Audit
  /api/keydesk/v1/changes:
    get:
      operationId: listChanges
      parameters:
      - in: query
        name: after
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
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ChangesResponse"
          description: OK
      tags:
      - Audit
  /api/keydesk/v1/filter-leases:
    post:
      operationId: leaseFilteredCopy
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/RequestFilterLease"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/FilterLeaseResponse"
          description: OK
      tags:
      - Filter workers
  /api/keydesk/v1/filter-leases/{id}/commit:
    post:
      operationId: commitFilteredCopy
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/CommitFilteredCopy"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                type: object
                additionalProperties:
                  type: string
          description: OK
      tags:
      - Filter workers
  /api/keydesk/v1/filter-leases/{id}/failure:
    post:
      operationId: failFilterLease
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/FailFilterLease"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                type: object
                additionalProperties:
                  type: string
          description: OK
      tags:
      - Filter workers
  /api/keydesk/v1/filter-leases/{id}/keys:
    post:
      operationId: getFilterLeaseKeys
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
                $ref: "#/components/schemas/FilterLeaseKeys"
          description: OK
      tags:
      - Filter workers
  /api/keydesk/v1/filter-leases/{id}/parts:
    post:
      operationId: addFilteredPart
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/FilteredPart"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                type: object
                additionalProperties:
                  type: string
          description: OK
      tags:
      - Filter workers
  /api/keydesk/v1/filter-leases/{id}/renewal:
    post:
      operationId: renewFilterLease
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
                type: object
                additionalProperties:
                  type: string
          description: OK
      tags:
      - Filter workers
  /api/keydesk/v1/filtered-copies:
    get:
      operationId: listFilteredCopies
      parameters:
      - in: query
        name: within
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: max_results
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListFilteredCopiesResponse"
          description: OK
      tags:
      - Policies
  /api/keydesk/v1/filtered-copies/{id}:
    delete:
      operationId: deleteFilteredCopy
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
                type: object
                additionalProperties:
                  type: string
          description: OK
      tags:
      - Policies
  /api/keydesk/v1/folder-entries:
    get:
      operationId: listFolderEntries
      parameters:
      - in: query
        name: url
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/FolderEntries"
          description: OK
      tags:
      - Folders
  /api/keydesk/v1/folders:
    get:
      operationId: getFolder
      parameters:
      - in: query
        name: url
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/FolderInfo"
          description: OK
      tags:
      - Folders
  /api/keydesk/v1/grant-changes:
    post:
      operationId: changeGrants
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ChangeGrants"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ChangeGrantsResponse"
          description: OK
      tags:
      - Grants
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
        name: within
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
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListGrantsResponse"
            text/csv:
              schema:
                $ref: "#/components/schemas/ListGrantsResponse"
          description: OK
      tags:
      - Audit
  /api/keydesk/v1/keys:
    get:
      operationId: listKeys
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
        name: max_results
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListKeysResponse"
            text/csv:
              schema:
                $ref: "#/components/schemas/ListKeysResponse"
          description: OK
      tags:
      - Audit
  /api/keydesk/v1/lineage/{name}:
    get:
      operationId: getLineage
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - in: query
        name: direction
        required: false
        schema:
          type: string
          default: both
      - in: query
        name: depth
        required: false
        schema:
          type: integer
          format: int32
          default: 3
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/LineageResponse"
          description: OK
      tags:
      - Lineage and search
  /api/keydesk/v1/parquet-footer:
    get:
      operationId: getParquetFooter
      parameters:
      - in: query
        name: url
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ParquetFooterInfo"
          description: OK
      tags:
      - Folders
  /api/keydesk/v1/policies:
    get:
      operationId: listAllPolicies
      parameters:
      - in: query
        name: within
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: max_results
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListPoliciesResponse"
          description: OK
      tags:
      - Policies
  /api/keydesk/v1/policies/{securable_type}/{full_name}:
    get:
      operationId: listPolicies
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
        name: include_ended
        required: false
        schema:
          type: boolean
          default: false
      - in: query
        name: max_results
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListPoliciesResponse"
          description: OK
      tags:
      - Policies
  /api/keydesk/v1/policies/{securable_type}/{full_name}/{policy}:
    delete:
      operationId: deletePolicy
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
      - in: path
        name: policy
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                type: object
                additionalProperties:
                  type: string
          description: OK
      tags:
      - Policies
    get:
      operationId: getPolicy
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
      - in: path
        name: policy
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PolicyInfo"
          description: OK
      tags:
      - Policies
    put:
      operationId: setPolicy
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
      - in: path
        name: policy
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/SetPolicy"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PolicyInfo"
          description: OK
      tags:
      - Policies
  /api/keydesk/v1/principals/{name}/access:
    get:
      operationId: listReach
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - in: query
        name: action
        required: false
        schema:
          type: string
          default: READ
      - in: query
        name: max_results
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListReachResponse"
            text/csv:
              schema:
                $ref: "#/components/schemas/ListReachResponse"
          description: OK
      tags:
      - Audit
  /api/keydesk/v1/principals/{name}/contain:
    post:
      operationId: containPrincipal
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
              $ref: "#/components/schemas/ContainPrincipal"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ContainmentResponse"
          description: OK
      tags:
      - Users
  /api/keydesk/v1/principals/{name}/hand-over:
    post:
      operationId: handOver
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
              $ref: "#/components/schemas/HandOver"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/HandOverResponse"
          description: OK
      tags:
      - Users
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
  /api/keydesk/v1/products/{name}:
    delete:
      operationId: releaseProduct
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
      - Products
    get:
      operationId: getProduct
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
                $ref: "#/components/schemas/ProductInfo"
          description: OK
      tags:
      - Products
    put:
      operationId: claimProduct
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
              $ref: "#/components/schemas/ClaimProduct"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ClaimResult"
          description: OK
      tags:
      - Products
  /api/keydesk/v1/products/{name}/contracts:
    get:
      operationId: listContracts
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - in: query
        name: max_results
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListContractsResponse"
          description: OK
      tags:
      - Products
    post:
      operationId: registerContract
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
              $ref: "#/components/schemas/RegisterContract"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ContractInfo"
          description: OK
      tags:
      - Products
  /api/keydesk/v1/products/{name}/identity:
    get:
      operationId: checkProductIdentity
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      - in: query
        name: repository
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ProductIdentity"
          description: OK
      tags:
      - Products
  /api/keydesk/v1/reconciliations:
    get:
      operationId: listReconciliations
      parameters:
      - in: query
        name: max_results
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListReconciliationsResponse"
          description: OK
      tags:
      - Health
    post:
      operationId: startReconciliation
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/StartReconciliation"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ReconciliationInfo"
          description: OK
      tags:
      - Health
  /api/keydesk/v1/reconciliations/{id}:
    get:
      operationId: getReconciliation
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - in: query
        name: max_results
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ReconciliationInfo"
          description: OK
      tags:
      - Health
  /api/keydesk/v1/reconciliations/{id}/apply:
    post:
      operationId: applyReconciliation
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ApplyReconciliation"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ReconciliationInfo"
          description: OK
      tags:
      - Health
  /api/keydesk/v1/restricted-folders:
    get:
      operationId: listRestrictedFolders
      parameters:
      - in: query
        name: max_results
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListRestrictedFoldersResponse"
          description: OK
      tags:
      - Policies
  /api/keydesk/v1/restricted-folders/{number}:
    delete:
      operationId: releaseFolder
      parameters:
      - in: path
        name: number
        required: true
        schema:
          type: integer
          format: int64
      responses:
        "200":
          content:
            application/json:
              schema:
                type: object
                additionalProperties:
                  type: string
          description: OK
      tags:
      - Policies
  /api/keydesk/v1/review:
    get:
      operationId: reviewAccess
      parameters:
      - in: query
        name: tag
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: value
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: within
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: principal
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: unused_for
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: changed_since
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
        name: max_results
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ReviewResponse"
            text/csv:
              schema:
                $ref: "#/components/schemas/ReviewResponse"
          description: OK
      tags:
      - Audit
  /api/keydesk/v1/search:
    get:
      operationId: search
      parameters:
      - in: query
        name: q
        required: true
        schema:
          type: string
      - in: query
        name: max_results
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SearchResponse"
          description: OK
      tags:
      - Lineage and search
  /api/keydesk/v1/service-principals:
    get:
      operationId: listServicePrincipals
      parameters:
      - in: query
        name: max_results
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListServicePrincipalsResponse"
          description: OK
      tags:
      - Service principals
    post:
      operationId: createServicePrincipal
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/CreateServicePrincipal"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ServicePrincipalInfo"
          description: OK
      tags:
      - Service principals
  /api/keydesk/v1/service-principals/{name}:
    delete:
      operationId: deleteServicePrincipal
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
      - Service principals
    get:
      operationId: getServicePrincipal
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
                $ref: "#/components/schemas/ServicePrincipalInfo"
          description: OK
      tags:
      - Service principals
    patch:
      operationId: updateServicePrincipal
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
              $ref: "#/components/schemas/UpdateServicePrincipal"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ServicePrincipalInfo"
          description: OK
      tags:
      - Service principals
  /api/keydesk/v1/service-principals/{name}/provisioning-tokens:
    get:
      operationId: listProvisioningTokens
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
                $ref: "#/components/schemas/ListProvisioningTokensResponse"
          description: OK
      tags:
      - Service principals
    post:
      operationId: createProvisioningToken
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
              $ref: "#/components/schemas/CreateProvisioningToken"
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ProvisioningTokenInfo"
          description: OK
      tags:
      - Service principals
  /api/keydesk/v1/service-principals/{name}/provisioning-tokens/{id}:
    delete:
      operationId: revokeProvisioningToken
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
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
      - Service principals
  /api/keydesk/v1/service-principals/{name}/rotate:
    post:
      operationId: rotateSecret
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
              $ref: "#/components/schemas/RotateSecret"
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ServicePrincipalInfo"
          description: OK
      tags:
      - Service principals
  /api/keydesk/v1/sign-in-check:
    get:
      operationId: checkSignIn
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/CheckResult"
          description: OK
      tags:
      - Tokens
  /api/keydesk/v1/site-checks:
    post:
      operationId: checkSite
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SiteCheckResult"
          description: OK
      tags:
      - Storage checks
  /api/keydesk/v1/storage-checks:
    post:
      operationId: checkStorage
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/CheckStorage"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/CheckResult"
          description: OK
      tags:
      - Storage checks
  /api/keydesk/v1/tables/{name}/health:
    get:
      operationId: getTableHealth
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
                $ref: "#/components/schemas/TableHealthResponse"
          description: OK
      tags:
      - Health
  /api/keydesk/v1/tables/{name}/refresh:
    post:
      operationId: refreshTable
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
                $ref: "#/components/schemas/TableInfo"
          description: OK
      tags:
      - Tables
  /api/keydesk/v1/tag-changes:
    post:
      operationId: changeTags
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ChangeTags"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ChangeTagsResponse"
          description: OK
      tags:
      - Tags
  /api/keydesk/v1/tagged:
    get:
      operationId: listTagged
      parameters:
      - in: query
        name: tag
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: value
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: within
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: inherited
        required: false
        schema:
          type: boolean
          default: true
      - in: query
        name: as_of
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: max_results
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListTaggedResponse"
            text/csv:
              schema:
                $ref: "#/components/schemas/ListTaggedResponse"
          description: OK
      tags:
      - Audit
  /api/keydesk/v1/trash:
    get:
      operationId: listTrash
      parameters:
      - in: query
        name: within
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: max_results
        schema:
          type: integer
          format: int32
      - in: query
        name: page_token
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ListTrashResponse"
          description: OK
      tags:
      - Trash
  /api/keydesk/v1/trash/{id}:
    delete:
      operationId: purgeFromTrash
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - in: query
        name: keep_files
        required: false
        schema:
          type: boolean
          default: false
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
      - Trash
  /api/keydesk/v1/trash/{id}/restore:
    post:
      operationId: restoreFromTrash
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/RestoreRequest"
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Restored"
          description: OK
      tags:
      - Trash
  /api/v1/lineage:
    post:
      operationId: postLineageEvent
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/RunEvent"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/EventReceipt"
          description: OK
      tags:
      - Lineage
  /oidc/.well-known/oauth-authorization-server:
    get:
      operationId: getAuthorizationServerMetadata
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/AuthorizationServerMetadata"
          description: OK
      security: []
      tags:
      - Tokens
  /oidc/v1/authorize:
    get:
      operationId: refuseBrowserSignIn
      responses:
        "200":
          description: OK
      security: []
      tags:
      - Tokens
  /oidc/v1/token:
    post:
      operationId: getTokenByFormForDatabricks
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/TokenResponse"
          description: OK
      security: []
      tags:
      - Tokens
components:
  schemas:
    AccessEffect:
      type: object
      properties:
        action:
          type: string
        principal:
          type: string
        securable:
          type: string
        securable_type:
          type: string
      required:
      - action
      - principal
      - securable
      - securable_type
    AccessOpening:
      type: object
      properties:
        actions:
          type: array
          items:
            type: string
        every:
          type: string
        principal:
          type: string
        securable:
          type: string
        securable_type:
          type: string
      required:
      - actions
      - principal
      - securable
      - securable_type
    AccessRequestRecord:
      type: object
      properties:
        approvers:
          type: array
          items:
            type: string
        decided_at:
          type: string
        decided_by:
          type: string
        decision_reason:
          type: string
        duration_seconds:
          type: integer
          format: int64
        expires_at:
          type: string
        id:
          type: string
        may_decide:
          type: boolean
        privileges:
          type: array
          items:
            type: string
        reason:
          type: string
        requested_at:
          type: string
        requester:
          type: string
        securable:
          type: string
        securable_type:
          type: string
        state:
          type: string
      required:
      - approvers
      - duration_seconds
      - id
      - may_decide
      - privileges
      - reason
      - requested_at
      - requester
      - securable
      - securable_type
      - state
    AccessVia:
      type: object
      properties:
        expires_at:
          type: string
        groups:
          type: array
          items:
            type: string
        last_seen:
          type: boolean
        principal:
          type: string
        privilege:
          type: string
        securable:
          type: string
        securable_type:
          type: string
      required:
      - groups
      - last_seen
      - principal
      - privilege
      - securable
      - securable_type
    AdoptModel:
      type: object
      properties:
        model:
          $ref: "#/components/schemas/CreateRegisteredModel"
        storage_location:
          type: string
      required:
      - model
      - storage_location
    AdoptModelVersion:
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
        run_id:
          type: string
        source:
          type: string
        status:
          type: string
        storage_location:
          type: string
        version:
          type: integer
          format: int64
      required:
      - id
      - source
      - status
      - storage_location
      - version
    AdoptTable:
      type: object
      properties:
        commits:
          type: array
          items:
            $ref: "#/components/schemas/DeltaCommitInfo"
        latest_version:
          type: integer
          format: int64
        table:
          $ref: "#/components/schemas/CreateTable"
        table_id:
          type: string
      required:
      - latest_version
      - table
      - table_id
    AnswerAccessRequest:
      type: object
      properties:
        reason:
          type: string
    ApplyReconciliation:
      type: object
      properties:
        actions:
          type: array
          items:
            type: string
      required:
      - actions
    Attribute:
      type: object
      properties:
        primary:
          type: boolean
        type:
          type: string
        value:
          type: string
    AttributeDefinition:
      type: object
      properties:
        caseExact:
          type: boolean
        description:
          type: string
        multiValued:
          type: boolean
        mutability:
          type: string
        name:
          type: string
        required:
          type: boolean
        returned:
          type: string
        subAttributes:
          type: array
          items:
            $ref: "#/components/schemas/AttributeDefinition"
        type:
          type: string
        uniqueness:
          type: string
      required:
      - caseExact
      - description
      - multiValued
      - mutability
      - name
      - required
      - returned
      - type
      - uniqueness
    AuditRecord:
      type: object
      properties:
        access_key_id:
          type: string
        action:
          type: string
        actor:
          type: string
        client_address:
          type: string
        details:
          type: object
          additionalProperties: {}
        id:
          type: string
        outcome:
          type: string
        principal:
          type: string
        probe:
          type: boolean
        request_id:
          type: string
        securable:
          type: string
        securable_type:
          type: string
        time:
          type: string
        user_agent:
          type: string
      required:
      - action
      - details
      - id
      - outcome
      - principal
      - probe
      - time
    AuthenticationScheme:
      type: object
      properties:
        description:
          type: string
        name:
          type: string
        type:
          type: string
      required:
      - description
      - name
      - type
    AuthorizationServerMetadata:
      type: object
      properties:
        authorization_endpoint:
          type: string
        grant_types_supported:
          type: array
          items:
            type: string
        issuer:
          type: string
        response_types_supported:
          type: array
          items:
            type: string
        scopes_supported:
          type: array
          items:
            type: string
        token_endpoint:
          type: string
        token_endpoint_auth_methods_supported:
          type: array
          items:
            type: string
      required:
      - authorization_endpoint
      - grant_types_supported
      - issuer
      - response_types_supported
      - scopes_supported
      - token_endpoint
      - token_endpoint_auth_methods_supported
    AwsCredentials:
      type: object
      properties:
        access_key_id:
          type: string
        access_point:
          type: string
        endpoint:
          type: string
        path_style:
          type: boolean
        region:
          type: string
        secret_access_key:
          type: string
        session_token:
          type: string
      required:
      - access_key_id
      - path_style
      - region
      - secret_access_key
      - session_token
    AwsIamRoleRequest:
      type: object
      properties:
        external_id:
          type: string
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
    AzureUserDelegationSas:
      type: object
      properties:
        sas_token:
          type: string
      required:
      - sas_token
    BulkFeature:
      type: object
      properties:
        maxOperations:
          type: integer
          format: int32
        maxPayloadSize:
          type: integer
          format: int32
        supported:
          type: boolean
      required:
      - maxOperations
      - maxPayloadSize
      - supported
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
    ChangeGrants:
      type: object
      properties:
        changes:
          type: array
          items:
            $ref: "#/components/schemas/GrantChangeRecord"
        dry_run:
          type: boolean
      required:
      - changes
    ChangeGrantsResponse:
      type: object
      properties:
        changes:
          type: array
          items:
            $ref: "#/components/schemas/GrantChangeRecord"
        gains:
          type: array
          items:
            $ref: "#/components/schemas/AccessEffect"
        losses:
          type: array
          items:
            $ref: "#/components/schemas/AccessEffect"
        truncated:
          type: boolean
      required:
      - changes
    ChangeTags:
      type: object
      properties:
        changes:
          type: array
          items:
            $ref: "#/components/schemas/TagChange"
        dry_run:
          type: boolean
      required:
      - changes
    ChangeTagsResponse:
      type: object
      properties:
        changes:
          type: array
          items:
            $ref: "#/components/schemas/TagChange"
      required:
      - changes
    ChangesResponse:
      type: object
      properties:
        changes:
          type: array
          items: {}
        next:
          type: string
      required:
      - changes
      - next
    CheckResult:
      type: object
      properties:
        not_checked:
          type: array
          items:
            type: string
        passed:
          type: boolean
        steps:
          type: array
          items:
            $ref: "#/components/schemas/CheckStep"
      required:
      - passed
      - steps
    CheckStep:
      type: object
      properties:
        message:
          type: string
        name:
          type: string
        passed:
          type: boolean
      required:
      - message
      - name
      - passed
    CheckStorage:
      type: object
      properties:
        url:
          type: string
      required:
      - url
    ClaimProduct:
      type: object
      properties:
        domain:
          type: string
        domain_owner:
          type: string
        name:
          type: string
        owner:
          type: string
        repository:
          type: string
        version:
          type: string
      required:
      - owner
      - repository
    ClaimResult:
      type: object
      properties:
        error_code:
          type: string
        existing_owner:
          type: string
        existing_repository:
          type: string
        message:
          type: string
        status:
          type: string
      required:
      - message
      - status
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
    ColumnInfos:
      type: object
      properties:
        columns:
          type: array
          items:
            $ref: "#/components/schemas/ColumnInfo"
    CommitFilteredCopy:
      type: object
      properties:
        parts:
          type: array
          items:
            type: string
        source_version:
          type: string
      required:
      - parts
      - source_version
    ContainPrincipal:
      type: object
      properties:
        reason:
          type: string
      required:
      - reason
    ContainedKey:
      type: object
      properties:
        access_key_id:
          type: string
        ended:
          type: boolean
        expires_at:
          type: string
        remedy:
          type: string
        securable:
          type: string
        url:
          type: string
        write:
          type: boolean
      required:
      - ended
      - expires_at
      - url
      - write
    ContainmentResponse:
      type: object
      properties:
        contained_at:
          type: string
        could_read:
          type: array
          items:
            $ref: "#/components/schemas/SecurableAccess"
        keys:
          type: array
          items:
            $ref: "#/components/schemas/ContainedKey"
        not_checked:
          type: array
          items:
            type: string
        principal:
          type: string
      required:
      - contained_at
      - could_read
      - keys
      - not_checked
      - principal
    ContractInfo:
      type: object
      properties:
        description:
          type: string
        drift_reason:
          type: string
        drifted:
          type: boolean
        name:
          type: string
        not_checked:
          type: array
          items:
            type: string
        registered_at:
          type: string
        schema_hash:
          type: string
        table:
          type: string
        version:
          type: string
      required:
      - name
      - registered_at
      - schema_hash
      - version
    CreateAccessRequest:
      type: object
      properties:
        duration_seconds:
          type: integer
          format: int64
        privileges:
          type: array
          items:
            type: string
        reason:
          type: string
        securable:
          type: string
        securable_type:
          type: string
      required:
      - duration_seconds
      - privileges
      - reason
      - securable
      - securable_type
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
        read_only:
          type: boolean
        server_identity:
          $ref: "#/components/schemas/ServerIdentityInfo"
      required:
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
        read_only:
          type: boolean
        url:
          type: string
      required:
      - credential_name
      - name
      - url
    CreateFunction:
      type: object
      properties:
        catalog_name:
          type: string
        comment:
          type: string
        data_type:
          type: string
        external_language:
          type: string
        full_data_type:
          type: string
        input_params:
          $ref: "#/components/schemas/FunctionParameterInfos"
        is_deterministic:
          type: boolean
        is_null_call:
          type: boolean
        name:
          type: string
        parameter_style:
          type: string
        properties:
          type: string
        return_params:
          $ref: "#/components/schemas/FunctionParameterInfos"
        routine_body:
          type: string
        routine_definition:
          type: string
        routine_dependencies:
          $ref: "#/components/schemas/DependencyList"
        schema_name:
          type: string
        security_type:
          type: string
        specific_name:
          type: string
        sql_data_access:
          type: string
      required:
      - catalog_name
      - data_type
      - full_data_type
      - name
      - routine_body
      - routine_definition
      - schema_name
    CreateFunctionRequest:
      type: object
      properties:
        function_info:
          $ref: "#/components/schemas/CreateFunction"
      required:
      - function_info
    CreateModelVersion:
      type: object
      properties:
        catalog_name:
          type: string
        comment:
          type: string
        model_name:
          type: string
        run_id:
          type: string
        schema_name:
          type: string
        source:
          type: string
      required:
      - catalog_name
      - model_name
      - schema_name
      - source
    CreateProvisioningToken:
      type: object
      properties:
        lifetime_seconds:
          type: integer
          format: int64
    CreateRegisteredModel:
      type: object
      properties:
        catalog_name:
          type: string
        comment:
          type: string
        name:
          type: string
        schema_name:
          type: string
      required:
      - catalog_name
      - name
      - schema_name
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
    CreateServicePrincipal:
      type: object
      properties:
        active:
          type: boolean
        client_id:
          type: string
        client_secret:
          type: string
        issuer:
          type: string
        name:
          type: string
        subject:
          type: string
      required:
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
        view_definition:
          type: string
        view_dependencies:
          $ref: "#/components/schemas/DependencyList"
      required:
      - catalog_name
      - name
      - schema_name
      - table_type
    CreateVolumeRequestContent:
      type: object
      properties:
        catalog_name:
          type: string
        comment:
          type: string
        name:
          type: string
        schema_name:
          type: string
        storage_location:
          type: string
        volume_type:
          type: string
      required:
      - catalog_name
      - name
      - schema_name
      - volume_type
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
        read_only:
          type: boolean
        server_identity:
          $ref: "#/components/schemas/ServerIdentityInfo"
        updated_at:
          type: integer
          format: int64
        updated_by:
          type: string
      required:
      - created_at
      - created_by
      - full_name
      - id
      - name
      - purpose
      - read_only
      - updated_at
      - updated_by
    DatabricksGroup:
      type: object
      properties:
        displayName:
          type: string
        entitlements:
          type: array
          items:
            $ref: "#/components/schemas/Attribute"
        externalId:
          type: string
        groups:
          type: array
          items:
            $ref: "#/components/schemas/DatabricksReference"
        id:
          type: string
        members:
          type: array
          items:
            $ref: "#/components/schemas/DatabricksReference"
        meta:
          $ref: "#/components/schemas/Meta"
        roles:
          type: array
          items:
            $ref: "#/components/schemas/Attribute"
        schemas:
          type: array
          items:
            type: string
    DatabricksHostMetadata:
      type: object
      properties:
        host_type:
          type: string
        oidc_endpoint:
          type: string
        workspace_id:
          type: string
      required:
      - host_type
      - oidc_endpoint
      - workspace_id
    DatabricksListDatabricksGroup:
      type: object
      properties:
        Resources:
          type: array
          items:
            $ref: "#/components/schemas/DatabricksGroup"
        itemsPerPage:
          type: integer
          format: int32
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
    DatabricksListDatabricksService:
      type: object
      properties:
        Resources:
          type: array
          items:
            $ref: "#/components/schemas/DatabricksService"
        itemsPerPage:
          type: integer
          format: int32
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
    DatabricksListDatabricksUser:
      type: object
      properties:
        Resources:
          type: array
          items:
            $ref: "#/components/schemas/DatabricksUser"
        itemsPerPage:
          type: integer
          format: int32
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
    DatabricksReference:
      type: object
      properties:
        $ref:
          type: string
        display:
          type: string
        value:
          type: string
      required:
      - value
    DatabricksService:
      type: object
      properties:
        active:
          type: boolean
        applicationId:
          type: string
        displayName:
          type: string
        entitlements:
          type: array
          items:
            $ref: "#/components/schemas/Attribute"
        externalId:
          type: string
        groups:
          type: array
          items:
            $ref: "#/components/schemas/DatabricksReference"
        id:
          type: string
        roles:
          type: array
          items:
            $ref: "#/components/schemas/Attribute"
        schemas:
          type: array
          items:
            type: string
    DatabricksUser:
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
        entitlements:
          type: array
          items:
            $ref: "#/components/schemas/Attribute"
        externalId:
          type: string
        groups:
          type: array
          items:
            $ref: "#/components/schemas/DatabricksReference"
        id:
          type: string
        name:
          $ref: "#/components/schemas/PersonName"
        roles:
          type: array
          items:
            $ref: "#/components/schemas/Attribute"
        schemas:
          type: array
          items:
            type: string
        userName:
          type: string
    DeltaCatalogConfig:
      type: object
      properties:
        endpoints:
          type: array
          items:
            type: string
        protocol-version:
          type: string
      required:
      - endpoints
      - protocol-version
    DeltaCommit:
      type: object
      properties:
        commit_info:
          $ref: "#/components/schemas/DeltaCommitInfo"
        latest_backfilled_version:
          type: integer
          format: int64
        metadata:
          $ref: "#/components/schemas/DeltaMetadata"
        table_id:
          type: string
        table_uri:
          type: string
        uniform:
          $ref: "#/components/schemas/DeltaUniform"
      required:
      - table_id
      - table_uri
    DeltaCommitInfo:
      type: object
      properties:
        file_modification_timestamp:
          type: integer
          format: int64
        file_name:
          type: string
        file_size:
          type: integer
          format: int64
        timestamp:
          type: integer
          format: int64
        version:
          type: integer
          format: int64
      required:
      - file_modification_timestamp
      - file_name
      - file_size
      - timestamp
      - version
    DeltaCommitMetadataProperties:
      type: object
      properties:
        properties:
          type: object
          additionalProperties:
            type: string
    DeltaCreateStagingTableRequest:
      type: object
      properties:
        name:
          type: string
      required:
      - name
    DeltaCreateTableRequest:
      type: object
      properties:
        columns:
          $ref: "#/components/schemas/DeltaStructType"
        comment:
          type: string
        domain-metadata: {}
        last-commit-timestamp-ms:
          type: integer
          format: int64
        location:
          type: string
        name:
          type: string
        partition-columns:
          type: array
          items:
            type: string
        properties:
          type: object
          additionalProperties:
            type: string
        protocol:
          $ref: "#/components/schemas/DeltaProtocol"
        table-type:
          type: string
        uniform:
          $ref: "#/components/schemas/DeltaUniformMetadata"
      required:
      - columns
      - last-commit-timestamp-ms
      - location
      - name
      - protocol
      - table-type
    DeltaCredentialsResponse:
      type: object
      properties:
        storage-credentials:
          type: array
          items:
            $ref: "#/components/schemas/DeltaStorageCredential"
      required:
      - storage-credentials
    DeltaFeatures:
      type: object
      properties:
        reader-features:
          type: array
          items:
            type: string
        writer-features:
          type: array
          items:
            type: string
      required:
      - reader-features
      - writer-features
    DeltaGetCommits:
      type: object
      properties:
        end_version:
          type: integer
          format: int64
        start_version:
          type: integer
          format: int64
        table_id:
          type: string
        table_uri:
          type: string
      required:
      - start_version
      - table_id
    DeltaGetCommitsResponse:
      type: object
      properties:
        commits:
          type: array
          items:
            $ref: "#/components/schemas/DeltaCommitInfo"
        latest_table_version:
          type: integer
          format: int64
      required:
      - commits
      - latest_table_version
    DeltaLoadTableResponse:
      type: object
      properties:
        commits:
          type: array
          items:
            $ref: "#/components/schemas/DeltaStagedCommit"
        latest-table-version:
          type: integer
          format: int64
        metadata:
          $ref: "#/components/schemas/DeltaTableMetadata"
        uniform:
          $ref: "#/components/schemas/DeltaUniformMetadata"
      required:
      - metadata
    DeltaMetadata:
      type: object
      properties:
        description:
          type: string
        properties:
          $ref: "#/components/schemas/DeltaCommitMetadataProperties"
        schema:
          $ref: "#/components/schemas/ColumnInfos"
    DeltaProtocol:
      type: object
      properties:
        min-reader-version:
          type: integer
          format: int32
        min-writer-version:
          type: integer
          format: int32
        reader-features:
          type: array
          items:
            type: string
        writer-features:
          type: array
          items:
            type: string
      required:
      - min-reader-version
      - min-writer-version
    DeltaRenameTableRequest:
      type: object
      properties:
        new-name:
          type: string
      required:
      - new-name
    DeltaReportMetricsRequest:
      type: object
      properties:
        report: {}
        table-id:
          type: string
      required:
      - table-id
    DeltaStagedCommit:
      type: object
      properties:
        file-modification-timestamp:
          type: integer
          format: int64
        file-name:
          type: string
        file-size:
          type: integer
          format: int64
        timestamp:
          type: integer
          format: int64
        version:
          type: integer
          format: int64
      required:
      - file-modification-timestamp
      - file-name
      - file-size
      - timestamp
      - version
    DeltaStagingTableResponse:
      type: object
      properties:
        location:
          type: string
        required-properties:
          type: object
          additionalProperties:
            type: string
        required-protocol:
          $ref: "#/components/schemas/DeltaProtocol"
        storage-credentials:
          type: array
          items:
            $ref: "#/components/schemas/DeltaStorageCredential"
        suggested-properties:
          type: object
          additionalProperties:
            type: string
        suggested-protocol:
          $ref: "#/components/schemas/DeltaFeatures"
        table-id:
          type: string
        table-type:
          type: string
      required:
      - location
      - required-properties
      - required-protocol
      - storage-credentials
      - suggested-properties
      - suggested-protocol
      - table-id
      - table-type
    DeltaStorageCredential:
      type: object
      properties:
        config:
          type: object
          additionalProperties:
            type: string
        expiration-time-ms:
          type: integer
          format: int64
        operation:
          type: string
        prefix:
          type: string
      required:
      - config
      - expiration-time-ms
      - operation
      - prefix
    DeltaStructField:
      type: object
      properties:
        metadata: {}
        name:
          type: string
        nullable:
          type: boolean
        type: {}
      required:
      - name
      - type
    DeltaStructType:
      type: object
      properties:
        fields:
          type: array
          items:
            $ref: "#/components/schemas/DeltaStructField"
        type:
          type: string
      required:
      - fields
    DeltaTableMetadata:
      type: object
      properties:
        columns:
          $ref: "#/components/schemas/DeltaStructType"
        created-time:
          type: integer
          format: int64
        etag:
          type: string
        last-commit-timestamp-ms:
          type: integer
          format: int64
        last-commit-version:
          type: integer
          format: int64
        location:
          type: string
        partition-columns:
          type: array
          items:
            type: string
        properties:
          type: object
          additionalProperties:
            type: string
        table-type:
          type: string
        table-uuid:
          type: string
        updated-time:
          type: integer
          format: int64
      required:
      - columns
      - created-time
      - etag
      - location
      - partition-columns
      - properties
      - table-type
      - table-uuid
      - updated-time
    DeltaTableRequirement:
      type: object
      properties:
        etag:
          type: string
        type:
          type: string
        uuid:
          type: string
      required:
      - type
    DeltaTableUpdate:
      type: object
      properties:
        action:
          type: string
        columns:
          $ref: "#/components/schemas/DeltaStructType"
        comment:
          type: string
        commit:
          $ref: "#/components/schemas/DeltaStagedCommit"
        domains:
          type: array
          items:
            type: string
        last-commit-timestamp-ms:
          type: integer
          format: int64
        last-commit-version:
          type: integer
          format: int64
        latest-published-version:
          type: integer
          format: int64
        partition-columns:
          type: array
          items:
            type: string
        protocol:
          $ref: "#/components/schemas/DeltaProtocol"
        removals:
          type: array
          items:
            type: string
        uniform:
          $ref: "#/components/schemas/DeltaUniformMetadata"
        updates: {}
      required:
      - action
    DeltaUniform:
      type: object
      properties:
        iceberg:
          $ref: "#/components/schemas/DeltaUniformIceberg"
      required:
      - iceberg
    DeltaUniformIceberg:
      type: object
      properties:
        base_converted_delta_version:
          type: integer
          format: int64
        converted_delta_timestamp:
          type: string
        converted_delta_version:
          type: integer
          format: int64
        metadata_location:
          type: string
      required:
      - converted_delta_timestamp
      - converted_delta_version
      - metadata_location
    DeltaUniformIcebergMetadata:
      type: object
      properties:
        base-converted-delta-version:
          type: integer
          format: int64
        converted-delta-timestamp:
          type: integer
          format: int64
        converted-delta-version:
          type: integer
          format: int64
        metadata-location:
          type: string
      required:
      - converted-delta-timestamp
      - converted-delta-version
      - metadata-location
    DeltaUniformMetadata:
      type: object
      properties:
        iceberg:
          $ref: "#/components/schemas/DeltaUniformIcebergMetadata"
      required:
      - iceberg
    DeltaUpdateTableRequest:
      type: object
      properties:
        requirements:
          type: array
          items:
            $ref: "#/components/schemas/DeltaTableRequirement"
        updates:
          type: array
          items:
            $ref: "#/components/schemas/DeltaTableUpdate"
      required:
      - requirements
      - updates
    Dependency:
      type: object
      properties:
        function:
          $ref: "#/components/schemas/FunctionDependency"
        table:
          $ref: "#/components/schemas/TableDependency"
    DependencyList:
      type: object
      properties:
        dependencies:
          type: array
          items:
            $ref: "#/components/schemas/Dependency"
    DiscoveryListResourceSchema:
      type: object
      properties:
        Resources:
          type: array
          items:
            $ref: "#/components/schemas/ResourceSchema"
        itemsPerPage:
          type: integer
          format: int32
        schemas:
          type: array
          items:
            type: string
        startIndex:
          type: integer
          format: int32
        totalResults:
          type: integer
          format: int32
    DiscoveryListResourceType:
      type: object
      properties:
        Resources:
          type: array
          items:
            $ref: "#/components/schemas/ResourceType"
        itemsPerPage:
          type: integer
          format: int32
        schemas:
          type: array
          items:
            type: string
        startIndex:
          type: integer
          format: int32
        totalResults:
          type: integer
          format: int32
    EffectivePermissionsList:
      type: object
      properties:
        next_page_token:
          type: string
        privilege_assignments:
          type: array
          items:
            $ref: "#/components/schemas/EffectivePrivilegeAssignment"
      required:
      - privilege_assignments
    EffectivePrivilege:
      type: object
      properties:
        inherited_from_name:
          type: string
        inherited_from_type:
          type: string
        privilege:
          type: string
      required:
      - privilege
    EffectivePrivilegeAssignment:
      type: object
      properties:
        principal:
          type: string
        privileges:
          type: array
          items:
            $ref: "#/components/schemas/EffectivePrivilege"
      required:
      - principal
      - privileges
    EntityTagAssignment:
      type: object
      properties:
        entity_name:
          type: string
        entity_type:
          type: string
        source_type:
          type: string
        tag_key:
          type: string
        tag_value:
          type: string
        update_time:
          type: string
        updated_by:
          type: string
    EventDataset:
      type: object
      properties:
        facets: {}
        name:
          type: string
        namespace:
          type: string
      required:
      - name
      - namespace
    EventJob:
      type: object
      properties:
        name:
          type: string
        namespace:
          type: string
      required:
      - name
      - namespace
    EventReceipt:
      type: object
      properties:
        outputs:
          type: array
          items:
            type: string
      required:
      - outputs
    EventRun:
      type: object
      properties:
        runId:
          type: string
      required:
      - runId
    ExplainResponse:
      type: object
      properties:
        active:
          type: boolean
        allowed:
          type: boolean
        keys_valid_until:
          type: string
        restricted_by:
          type: array
          items:
            $ref: "#/components/schemas/RestrictingPolicy"
        steps:
          type: array
          items:
            $ref: "#/components/schemas/ExplainStep"
      required:
      - active
      - allowed
      - restricted_by
      - steps
    ExplainStep:
      type: object
      properties:
        held:
          type: boolean
        needs:
          type: string
        "on":
          type: string
        via:
          type: array
          items:
            $ref: "#/components/schemas/AccessVia"
      required:
      - held
      - needs
      - "on"
      - via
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
        read_only:
          type: boolean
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
      - read_only
      - updated_at
      - updated_by
      - url
    FailFilterLease:
      type: object
      properties:
        reason:
          type: string
      required:
      - reason
    Feature:
      type: object
      properties:
        supported:
          type: boolean
      required:
      - supported
    FilterFeature:
      type: object
      properties:
        maxResults:
          type: integer
          format: int32
        supported:
          type: boolean
      required:
      - maxResults
      - supported
    FilterLease:
      type: object
      properties:
        columns:
          type: array
          items:
            $ref: "#/components/schemas/LeasedColumn"
        delta_version:
          type: integer
          format: int64
        filter:
          type: string
        format:
          type: string
        id:
          type: string
        metadata_file:
          type: string
        parts:
          type: array
          items:
            $ref: "#/components/schemas/FilteredPart"
        scratch_folder:
          type: string
        source_folders:
          type: array
          items:
            type: string
        staged_commits:
          type: array
          items:
            $ref: "#/components/schemas/LeasedCommit"
        table:
          type: string
      required:
      - columns
      - filter
      - format
      - id
      - parts
      - scratch_folder
      - source_folders
      - table
    FilterLeaseKeys:
      type: object
      properties:
        scratch:
          type: object
          additionalProperties:
            type: string
        source:
          type: object
          additionalProperties:
            type: string
      required:
      - scratch
      - source
    FilterLeaseResponse:
      type: object
      properties:
        failed:
          type: array
          items:
            type: string
        lease:
          $ref: "#/components/schemas/FilterLease"
        more:
          type: boolean
      required:
      - failed
      - more
    FilteredCopyInfo:
      type: object
      properties:
        bytes:
          type: integer
          format: int64
        current_at:
          type: string
        failure:
          type: string
        first_reader:
          type: string
        id:
          type: string
        lag_seconds:
          type: integer
          format: int64
        last_read:
          type: string
        restricted_by:
          type: array
          items:
            $ref: "#/components/schemas/RestrictingPolicy"
        source_version:
          type: string
        state:
          type: string
        table:
          type: string
        url:
          type: string
      required:
      - bytes
      - first_reader
      - id
      - lag_seconds
      - last_read
      - restricted_by
      - state
      - table
      - url
    FilteredPart:
      type: object
      properties:
        id:
          type: string
        sources:
          type: array
          items:
            type: string
      required:
      - id
      - sources
    FinalizeModelVersion:
      type: object
      properties:
        full_name:
          type: string
        version:
          type: integer
          format: int64
    FindingRecord:
      type: object
      properties:
        kind:
          type: string
        location:
          type: string
        message:
          type: string
        outcome:
          type: string
        securable:
          type: string
        settled:
          type: boolean
        size_bytes:
          type: integer
          format: int64
      required:
      - kind
      - location
      - message
      - size_bytes
    FolderEntries:
      type: object
      properties:
        entries:
          type: array
          items:
            type: string
        taken:
          type: boolean
        url:
          type: string
        version_hint:
          type: string
      required:
      - entries
      - taken
      - url
    FolderInfo:
      type: object
      properties:
        has_files:
          type: boolean
        url:
          type: string
      required:
      - has_files
      - url
    FunctionDependency:
      type: object
      properties:
        function_full_name:
          type: string
      required:
      - function_full_name
    FunctionInfo:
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
        data_type:
          type: string
        external_language:
          type: string
        full_data_type:
          type: string
        full_name:
          type: string
        function_id:
          type: string
        input_params:
          $ref: "#/components/schemas/FunctionParameterInfos"
        is_deterministic:
          type: boolean
        is_null_call:
          type: boolean
        name:
          type: string
        owner:
          type: string
        parameter_style:
          type: string
        properties:
          type: string
        return_params:
          $ref: "#/components/schemas/FunctionParameterInfos"
        routine_body:
          type: string
        routine_definition:
          type: string
        routine_dependencies:
          $ref: "#/components/schemas/DependencyList"
        schema_name:
          type: string
        security_type:
          type: string
        specific_name:
          type: string
        sql_data_access:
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
      - data_type
      - full_data_type
      - full_name
      - function_id
      - name
      - routine_body
      - routine_definition
      - schema_name
      - updated_at
      - updated_by
    FunctionParameterInfo:
      type: object
      properties:
        comment:
          type: string
        name:
          type: string
        parameter_default:
          type: string
        parameter_mode:
          type: string
        parameter_type:
          type: string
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
      - position
      - type_name
      - type_text
    FunctionParameterInfos:
      type: object
      properties:
        parameters:
          type: array
          items:
            $ref: "#/components/schemas/FunctionParameterInfo"
    GcpOauthToken:
      type: object
      properties:
        oauth_token:
          type: string
      required:
      - oauth_token
    GenerateTemporaryModelVersionCredential:
      type: object
      properties:
        catalog_name:
          type: string
        model_name:
          type: string
        operation:
          type: string
        schema_name:
          type: string
        version:
          type: integer
          format: int64
      required:
      - catalog_name
      - model_name
      - operation
      - schema_name
      - version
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
    GenerateTemporaryVolumeCredential:
      type: object
      properties:
        operation:
          type: string
        volume_id:
          type: string
      required:
      - operation
      - volume_id
    GrantAccess:
      type: object
      properties:
        dry_run:
          type: boolean
        expires_at:
          type: string
        principal:
          type: string
        privileges:
          type: array
          items:
            type: string
        reason:
          type: string
        securable:
          type: string
        securable_type:
          type: string
      required:
      - principal
      - securable
      - securable_type
    GrantAccessResponse:
      type: object
      properties:
        also_opens:
          type: array
          items:
            $ref: "#/components/schemas/AccessOpening"
        also_opens_truncated:
          type: boolean
        complete:
          type: boolean
        principal:
          type: string
        steps:
          type: array
          items:
            $ref: "#/components/schemas/GrantAccessStep"
      required:
      - also_opens
      - also_opens_truncated
      - complete
      - principal
      - steps
    GrantAccessStep:
      type: object
      properties:
        expires_at:
          type: string
        outcome:
          type: string
        privilege:
          type: string
        securable:
          type: string
        securable_type:
          type: string
        who_can_give:
          type: array
          items:
            type: string
      required:
      - outcome
      - privilege
      - securable
      - securable_type
      - who_can_give
    GrantChangeRecord:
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
        refusal:
          type: string
        remove:
          type: array
          items:
            type: string
        securable:
          type: string
        securable_type:
          type: string
      required:
      - principal
      - securable
      - securable_type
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
    GroupMember:
      type: object
      properties:
        display:
          type: string
        type:
          type: string
        value:
          type: string
      required:
      - value
    GroupResource:
      type: object
      properties:
        displayName:
          type: string
        externalId:
          type: string
        id:
          type: string
        members:
          type: array
          items:
            $ref: "#/components/schemas/GroupMember"
        meta:
          $ref: "#/components/schemas/Meta"
        schemas:
          type: array
          items:
            type: string
      required:
      - displayName
    GroupResourceList:
      type: object
      properties:
        Resources:
          type: array
          items:
            $ref: "#/components/schemas/GroupResource"
        itemsPerPage:
          type: integer
          format: int32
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
      - schemas
      - startIndex
      - totalResults
    HandOver:
      type: object
      properties:
        to:
          type: string
      required:
      - to
    HandOverResponse:
      type: object
      properties:
        count:
          type: integer
          format: int32
        from:
          type: string
        objects:
          type: array
          items:
            type: string
        to:
          type: string
      required:
      - count
      - from
      - objects
      - to
    IcebergConfig:
      type: object
      properties:
        defaults:
          type: object
          additionalProperties:
            type: string
        endpoints:
          type: array
          items:
            type: string
        overrides:
          type: object
          additionalProperties:
            type: string
      required:
      - defaults
      - endpoints
      - overrides
    IcebergCredential:
      type: object
      properties:
        config:
          type: object
          additionalProperties:
            type: string
        prefix:
          type: string
      required:
      - config
      - prefix
    IcebergCredentials:
      type: object
      properties:
        storage-credentials:
          type: array
          items:
            $ref: "#/components/schemas/IcebergCredential"
      required:
      - storage-credentials
    IcebergIdentifier:
      type: object
      properties:
        name:
          type: string
        namespace:
          type: array
          items:
            type: string
      required:
      - name
      - namespace
    IcebergIdentifiers:
      type: object
      properties:
        identifiers:
          type: array
          items:
            $ref: "#/components/schemas/IcebergIdentifier"
        next-page-token:
          type: string
      required:
      - identifiers
    IcebergLoadResult:
      type: object
      properties:
        config:
          type: object
          additionalProperties:
            type: string
        metadata: {}
        metadata-location:
          type: string
        storage-credentials:
          type: array
          items:
            $ref: "#/components/schemas/IcebergCredential"
      required:
      - config
      - metadata
    IcebergNamespace:
      type: object
      properties:
        namespace:
          type: array
          items:
            type: string
        properties:
          type: object
          additionalProperties:
            type: string
      required:
      - namespace
    IcebergNamespaces:
      type: object
      properties:
        namespaces:
          type: array
          items:
            type: array
            items:
              type: string
        next-page-token:
          type: string
      required:
      - namespaces
    IcebergPropertiesChanged:
      type: object
      properties:
        missing:
          type: array
          items:
            type: string
        removed:
          type: array
          items:
            type: string
        updated:
          type: array
          items:
            type: string
      required:
      - missing
      - removed
      - updated
    IcebergPropertyChanges:
      type: object
      properties:
        removals:
          type: array
          items:
            type: string
        updates:
          type: object
          additionalProperties:
            type: string
    IcebergRegister:
      type: object
      properties:
        metadata-location:
          type: string
        name:
          type: string
        overwrite:
          type: boolean
      required:
      - metadata-location
      - name
    IcebergRename:
      type: object
      properties:
        destination:
          $ref: "#/components/schemas/IcebergIdentifier"
        source:
          $ref: "#/components/schemas/IcebergIdentifier"
      required:
      - destination
      - source
    IcebergSignRequest:
      type: object
      properties:
        body:
          type: string
        headers:
          type: object
          additionalProperties:
            type: array
            items:
              type: string
        method:
          type: string
        properties:
          type: object
          additionalProperties:
            type: string
        provider:
          type: string
        region:
          type: string
        uri:
          type: string
      required:
      - headers
      - method
      - region
      - uri
    IcebergSignResult:
      type: object
      properties:
        headers:
          type: object
          additionalProperties:
            type: array
            items:
              type: string
        uri:
          type: string
      required:
      - headers
      - uri
    KeyRecord:
      type: object
      properties:
        access_key_id:
          type: string
        expires_at:
          type: string
        principal:
          type: string
        securable:
          type: string
        securable_type:
          type: string
        signing:
          type: boolean
        url:
          type: string
        write:
          type: boolean
      required:
      - expires_at
      - principal
      - signing
      - url
      - write
    LeasedColumn:
      type: object
      properties:
        format_id:
          type: integer
          format: int64
        hash_key:
          type: string
        mask:
          type: string
        name:
          type: string
        required:
          type: boolean
        type:
          type: string
      required:
      - name
      - required
      - type
    LeasedCommit:
      type: object
      properties:
        file_name:
          type: string
        modified:
          type: integer
          format: int64
        size:
          type: integer
          format: int64
      required:
      - file_name
      - modified
      - size
    LineageColumn:
      type: object
      properties:
        from:
          type: string
        to:
          type: string
      required:
      - from
      - to
    LineageEdge:
      type: object
      properties:
        columns:
          type: array
          items:
            $ref: "#/components/schemas/LineageColumn"
        from:
          type: string
        from_gap:
          type: integer
          format: int32
        job:
          type: string
        last_seen:
          type: string
        to:
          type: string
        to_gap:
          type: integer
          format: int32
      required:
      - columns
    LineageResponse:
      type: object
      properties:
        edges:
          type: array
          items:
            $ref: "#/components/schemas/LineageEdge"
        truncated:
          type: boolean
      required:
      - edges
      - truncated
    ListAccessRequestsResponse:
      type: object
      properties:
        next_page_token:
          type: string
        requests:
          type: array
          items:
            $ref: "#/components/schemas/AccessRequestRecord"
      required:
      - requests
    ListAccessResponse:
      type: object
      properties:
        next_page_token:
          type: string
        principals:
          type: array
          items:
            $ref: "#/components/schemas/PrincipalAccess"
      required:
      - principals
    ListAuditResponse:
      type: object
      properties:
        events:
          type: array
          items:
            $ref: "#/components/schemas/AuditRecord"
        next_page_token:
          type: string
      required:
      - events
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
    ListContractsResponse:
      type: object
      properties:
        contracts:
          type: array
          items:
            $ref: "#/components/schemas/ContractInfo"
        next_page_token:
          type: string
      required:
      - contracts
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
    ListEffectivePrivilegeAssignmentsResponse:
      type: object
      properties:
        effective_privilege_assignments:
          type: array
          items:
            $ref: "#/components/schemas/EffectivePrivilegeAssignment"
        next_page_token:
          type: string
      required:
      - effective_privilege_assignments
    ListEntityTagAssignmentsResponse:
      type: object
      properties:
        next_page_token:
          type: string
        tag_assignments:
          type: array
          items:
            $ref: "#/components/schemas/EntityTagAssignment"
      required:
      - tag_assignments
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
    ListFilteredCopiesResponse:
      type: object
      properties:
        copies:
          type: array
          items:
            $ref: "#/components/schemas/FilteredCopyInfo"
        next_page_token:
          type: string
      required:
      - copies
    ListFunctionsResponse:
      type: object
      properties:
        functions:
          type: array
          items:
            $ref: "#/components/schemas/FunctionInfo"
        next_page_token:
          type: string
      required:
      - functions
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
    ListKeysResponse:
      type: object
      properties:
        keys:
          type: array
          items:
            $ref: "#/components/schemas/KeyRecord"
        next_page_token:
          type: string
      required:
      - keys
    ListMetastoresResponse:
      type: object
      properties:
        metastores:
          type: array
          items:
            $ref: "#/components/schemas/MetastoreInfo"
      required:
      - metastores
    ListModelVersionsResponse:
      type: object
      properties:
        model_versions:
          type: array
          items:
            $ref: "#/components/schemas/ModelVersionInfo"
        next_page_token:
          type: string
      required:
      - model_versions
    ListPoliciesResponse:
      type: object
      properties:
        next_page_token:
          type: string
        policies:
          type: array
          items:
            $ref: "#/components/schemas/PolicyInfo"
      required:
      - policies
    ListProvisioningTokensResponse:
      type: object
      properties:
        tokens:
          type: array
          items:
            $ref: "#/components/schemas/ProvisioningTokenInfo"
      required:
      - tokens
    ListReachResponse:
      type: object
      properties:
        next_page_token:
          type: string
        securables:
          type: array
          items:
            $ref: "#/components/schemas/SecurableAccess"
      required:
      - securables
    ListReconciliationsResponse:
      type: object
      properties:
        next_page_token:
          type: string
        reconciliations:
          type: array
          items:
            $ref: "#/components/schemas/ReconciliationSummary"
      required:
      - reconciliations
    ListRegisteredModelsResponse:
      type: object
      properties:
        next_page_token:
          type: string
        registered_models:
          type: array
          items:
            $ref: "#/components/schemas/RegisteredModelInfo"
      required:
      - registered_models
    ListRestrictedFoldersResponse:
      type: object
      properties:
        folders:
          type: array
          items:
            $ref: "#/components/schemas/RestrictedFolderInfo"
        next_page_token:
          type: string
      required:
      - folders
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
    ListServicePrincipalsResponse:
      type: object
      properties:
        next_page_token:
          type: string
        service_principals:
          type: array
          items:
            $ref: "#/components/schemas/ServicePrincipalInfo"
      required:
      - service_principals
    ListStorageCredentialsResponse:
      type: object
      properties:
        next_page_token:
          type: string
        storage_credentials:
          type: array
          items:
            $ref: "#/components/schemas/CredentialInfo"
      required:
      - storage_credentials
    ListTableSummariesResponse:
      type: object
      properties:
        next_page_token:
          type: string
        tables:
          type: array
          items:
            $ref: "#/components/schemas/TableSummary"
      required:
      - tables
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
    ListTaggedResponse:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/TaggedItem"
        next_page_token:
          type: string
      required:
      - items
    ListTrashResponse:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/TrashItem"
        next_page_token:
          type: string
      required:
      - items
    ListVolumesResponseContent:
      type: object
      properties:
        next_page_token:
          type: string
        volumes:
          type: array
          items:
            $ref: "#/components/schemas/VolumeInfo"
      required:
      - volumes
    Meta:
      type: object
      properties:
        created:
          type: string
        lastModified:
          type: string
        resourceType:
          type: string
    MetastoreAssignment:
      type: object
      properties:
        metastore_id:
          type: string
        workspace_id:
          type: integer
          format: int64
      required:
      - metastore_id
      - workspace_id
    MetastoreInfo:
      type: object
      properties:
        created_at:
          type: integer
          format: int64
        external_access_enabled:
          type: boolean
        metastore_id:
          type: string
        name:
          type: string
      required:
      - created_at
      - external_access_enabled
      - metastore_id
      - name
    MetastoreSummary:
      type: object
      properties:
        metastore_id:
          type: string
      required:
      - metastore_id
    ModelVersionInfo:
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
        id:
          type: string
        model_name:
          type: string
        run_id:
          type: string
        schema_name:
          type: string
        source:
          type: string
        status:
          type: string
        storage_location:
          type: string
        updated_at:
          type: integer
          format: int64
        updated_by:
          type: string
        version:
          type: integer
          format: int64
      required:
      - catalog_name
      - created_at
      - created_by
      - id
      - model_name
      - schema_name
      - source
      - status
      - storage_location
      - updated_at
      - updated_by
      - version
    ParquetFooterInfo:
      type: object
      properties:
        footer:
          type: string
        url:
          type: string
      required:
      - url
    PatchOperation:
      type: object
      properties:
        op:
          type: string
        path:
          type: string
        value: {}
      required:
      - op
    PatchRequest:
      type: object
      properties:
        Operations:
          type: array
          items:
            $ref: "#/components/schemas/PatchOperation"
      required:
      - Operations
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
        principal_id:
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
        next_page_token:
          type: string
        privilege_assignments:
          type: array
          items:
            $ref: "#/components/schemas/PrivilegeAssignment"
    PersonName:
      type: object
      properties:
        familyName:
          type: string
        givenName:
          type: string
    PolicyInfo:
      type: object
      properties:
        allowed:
          type: boolean
        changed:
          type: boolean
        column_tag:
          type: string
        columns:
          type: array
          items:
            type: string
        comment:
          type: string
        ended_at:
          type: string
        ended_by:
          type: string
        except:
          type: array
          items:
            type: string
        keys_valid_until:
          type: string
        live_keys:
          type: array
          items:
            $ref: "#/components/schemas/KeyRecord"
        mask:
          type: string
        name:
          type: string
        row_filter:
          type: string
        securable:
          type: string
        securable_type:
          type: string
        set_at:
          type: string
        set_by:
          type: string
        table_tag:
          type: string
        to:
          type: array
          items:
            type: string
      required:
      - columns
      - except
      - name
      - securable
      - securable_type
      - set_at
      - set_by
      - to
    PrincipalAccess:
      type: object
      properties:
        principal:
          type: string
        principal_type:
          type: string
        restricted_by:
          type: array
          items:
            $ref: "#/components/schemas/RestrictingPolicy"
        via:
          type: array
          items:
            $ref: "#/components/schemas/AccessVia"
      required:
      - principal
      - principal_type
      - restricted_by
      - via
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
    ProductIdentity:
      type: object
      properties:
        owner:
          type: string
        repository:
          type: string
        status:
          type: string
      required:
      - status
    ProductInfo:
      type: object
      properties:
        domain:
          type: string
        domain_owner:
          type: string
        name:
          type: string
        owner:
          type: string
        registered_at:
          type: string
        repository:
          type: string
        schema:
          type: string
        version:
          type: string
      required:
      - repository
      - schema
    ProvisioningTokenInfo:
      type: object
      properties:
        expires_at:
          type: string
        id:
          type: string
        token:
          type: string
      required:
      - expires_at
      - id
    ReconciliationInfo:
      type: object
      properties:
        bytes_reclaimed:
          type: integer
          format: int64
        error:
          type: string
        findings:
          type: array
          items:
            $ref: "#/components/schemas/FindingRecord"
        findings_spared:
          type: integer
          format: int64
        id:
          type: string
        next_page_token:
          type: string
        not_checked:
          type: array
          items:
            type: string
        started_at:
          type: string
        started_by:
          type: string
        state:
          type: string
        tables_scanned:
          type: integer
          format: int64
        within:
          type: string
      required:
      - bytes_reclaimed
      - findings
      - findings_spared
      - id
      - started_at
      - started_by
      - state
      - tables_scanned
      - within
    ReconciliationSummary:
      type: object
      properties:
        id:
          type: string
        open_findings:
          type: integer
          format: int64
        started_at:
          type: string
        started_by:
          type: string
        state:
          type: string
        tables_scanned:
          type: integer
          format: int64
        within:
          type: string
      required:
      - id
      - open_findings
      - started_at
      - started_by
      - state
      - tables_scanned
      - within
    RegisterContract:
      type: object
      properties:
        description:
          type: string
        name:
          type: string
        schema_hash:
          type: string
        table:
          type: string
        version:
          type: string
      required:
      - name
      - schema_hash
      - version
    RegisteredModelInfo:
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
        id:
          type: string
        name:
          type: string
        owner:
          type: string
        schema_name:
          type: string
        storage_location:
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
      - id
      - name
      - schema_name
      - storage_location
      - updated_at
      - updated_by
    RequestFilterLease:
      type: object
      properties:
        checked_within_millis:
          type: integer
          format: int64
        failed_within_millis:
          type: integer
          format: int64
    ResourceSchema:
      type: object
      properties:
        attributes:
          type: array
          items:
            $ref: "#/components/schemas/AttributeDefinition"
        id:
          type: string
        meta:
          $ref: "#/components/schemas/Meta"
        name:
          type: string
        schemas:
          type: array
          items:
            type: string
      required:
      - attributes
      - id
      - meta
      - name
      - schemas
    ResourceType:
      type: object
      properties:
        endpoint:
          type: string
        id:
          type: string
        meta:
          $ref: "#/components/schemas/Meta"
        name:
          type: string
        schema:
          type: string
        schemas:
          type: array
          items:
            type: string
      required:
      - endpoint
      - id
      - meta
      - name
      - schema
      - schemas
    RestoreRequest:
      type: object
      properties:
        new_name:
          type: string
    Restored:
      type: object
      properties:
        id:
          type: string
        objects:
          type: integer
          format: int32
        securable:
          type: string
        securable_type:
          type: string
      required:
      - id
      - objects
      - securable
      - securable_type
    RestrictedFolderInfo:
      type: object
      properties:
        dropped_at:
          type: string
        id:
          type: integer
          format: int64
        policies:
          type: array
          items:
            type: string
        table:
          type: string
        url:
          type: string
      required:
      - dropped_at
      - id
      - policies
      - table
      - url
    RestrictingPolicy:
      type: object
      properties:
        name:
          type: string
        securable:
          type: string
        securable_type:
          type: string
      required:
      - name
      - securable
      - securable_type
    ReviewResponse:
      type: object
      properties:
        access:
          type: array
          items:
            $ref: "#/components/schemas/ReviewRow"
        next_page_token:
          type: string
      required:
      - access
    ReviewRow:
      type: object
      properties:
        actions:
          type: array
          items:
            type: string
        last_used:
          type: string
        principal:
          type: string
        principal_type:
          type: string
        restricted_by:
          type: array
          items:
            $ref: "#/components/schemas/RestrictingPolicy"
        securable:
          type: string
        securable_type:
          type: string
        via:
          type: array
          items:
            $ref: "#/components/schemas/AccessVia"
      required:
      - actions
      - principal
      - principal_type
      - restricted_by
      - securable
      - securable_type
      - via
    RotateSecret:
      type: object
      properties:
        client_secret:
          type: string
        grace_seconds:
          type: integer
          format: int32
        lifetime:
          type: string
    RunEvent:
      type: object
      properties:
        eventTime:
          type: string
        eventType:
          type: string
        inputs:
          type: array
          items:
            $ref: "#/components/schemas/EventDataset"
        job:
          $ref: "#/components/schemas/EventJob"
        outputs:
          type: array
          items:
            $ref: "#/components/schemas/EventDataset"
        run:
          $ref: "#/components/schemas/EventRun"
      required:
      - eventTime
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
    SearchResponse:
      type: object
      properties:
        next_page_token:
          type: string
        results:
          type: array
          items:
            $ref: "#/components/schemas/SearchResult"
      required:
      - results
    SearchResult:
      type: object
      properties:
        comment:
          type: string
        matched:
          type: string
        matched_columns:
          type: array
          items:
            type: string
        securable:
          type: string
        securable_type:
          type: string
      required:
      - matched
      - securable
      - securable_type
    SecurableAccess:
      type: object
      properties:
        restricted_by:
          type: array
          items:
            $ref: "#/components/schemas/RestrictingPolicy"
        securable:
          type: string
        securable_type:
          type: string
        via:
          type: array
          items:
            $ref: "#/components/schemas/AccessVia"
      required:
      - restricted_by
      - securable
      - securable_type
      - via
    ServerIdentityInfo:
      type: object
      properties:
        url_prefixes:
          type: array
          items:
            type: string
      required:
      - url_prefixes
    ServicePrincipalInfo:
      type: object
      properties:
        active:
          type: boolean
        client_id:
          type: string
        client_secret:
          type: string
        created_at:
          type: string
        issuer:
          type: string
        name:
          type: string
        subject:
          type: string
      required:
      - active
      - client_id
      - created_at
      - name
    ServiceProviderConfig:
      type: object
      properties:
        authenticationSchemes:
          type: array
          items:
            $ref: "#/components/schemas/AuthenticationScheme"
        bulk:
          $ref: "#/components/schemas/BulkFeature"
        changePassword:
          $ref: "#/components/schemas/Feature"
        etag:
          $ref: "#/components/schemas/Feature"
        filter:
          $ref: "#/components/schemas/FilterFeature"
        meta:
          $ref: "#/components/schemas/Meta"
        patch:
          $ref: "#/components/schemas/Feature"
        schemas:
          type: array
          items:
            type: string
        sort:
          $ref: "#/components/schemas/Feature"
      required:
      - authenticationSchemes
      - bulk
      - changePassword
      - etag
      - filter
      - meta
      - patch
      - schemas
      - sort
    SetPolicy:
      type: object
      properties:
        column_tag:
          type: string
        columns:
          type: array
          items:
            type: string
        comment:
          type: string
        dry_run:
          type: boolean
        except:
          type: array
          items:
            type: string
        mask:
          type: string
        name:
          type: string
        row_filter:
          type: string
        table_tag:
          type: string
        to:
          type: array
          items:
            type: string
    SiteCheckResult:
      type: object
      properties:
        not_checked:
          type: array
          items:
            type: string
        passed:
          type: boolean
        steps:
          type: array
          items:
            $ref: "#/components/schemas/CheckStep"
        storage_roots:
          type: array
          items:
            type: string
      required:
      - not_checked
      - passed
      - steps
      - storage_roots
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
    StartReconciliation:
      type: object
      properties:
        within:
          type: string
      required:
      - within
    TableDependency:
      type: object
      properties:
        table_full_name:
          type: string
      required:
      - table_full_name
    TableExistsResponse:
      type: object
      properties:
        table_exists:
          type: boolean
      required:
      - table_exists
    TableHealthResponse:
      type: object
      properties:
        findings:
          type: array
          items:
            $ref: "#/components/schemas/FindingRecord"
        healthy:
          type: boolean
        not_checked:
          type: array
          items:
            type: string
        version:
          type: string
      required:
      - findings
      - healthy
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
        table_format:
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
        view_dependencies:
          $ref: "#/components/schemas/DependencyList"
      required:
      - catalog_name
      - created_at
      - name
      - schema_name
      - table_id
      - table_type
      - updated_at
    TableSummary:
      type: object
      properties:
        full_name:
          type: string
        table_type:
          type: string
      required:
      - full_name
      - table_type
    TagChange:
      type: object
      properties:
        column:
          type: string
        refusal:
          type: string
        removed:
          type: boolean
        securable:
          type: string
        securable_type:
          type: string
        tag:
          type: string
        value:
          type: string
      required:
      - securable
      - securable_type
      - tag
    TaggedItem:
      type: object
      properties:
        column:
          type: string
        inherited_from:
          type: string
        securable:
          type: string
        securable_type:
          type: string
        set_at:
          type: string
        set_by:
          type: string
        tag:
          type: string
        value:
          type: string
      required:
      - securable
      - securable_type
      - set_at
      - set_by
      - tag
      - value
    TemporaryCredentials:
      type: object
      properties:
        aws_temp_credentials:
          $ref: "#/components/schemas/AwsCredentials"
        azure_user_delegation_sas:
          $ref: "#/components/schemas/AzureUserDelegationSas"
        expiration_time:
          type: integer
          format: int64
        gcp_oauth_token:
          $ref: "#/components/schemas/GcpOauthToken"
        url:
          type: string
      required:
      - expiration_time
      - url
    TokenRequest:
      type: object
      properties:
        actor_token:
          type: string
        audience: {}
        authorization_details: {}
        client_id:
          type: string
        client_secret:
          type: string
        grant_type:
          type: string
        requested_token_type:
          type: string
        resource: {}
        scope:
          type: string
        subject_token:
          type: string
        subject_token_type:
          type: string
    TokenResponse:
      type: object
      properties:
        access_token:
          type: string
        expires_in:
          type: integer
          format: int64
        issued_token_type:
          type: string
        token_type:
          type: string
      required:
      - access_token
      - expires_in
      - issued_token_type
      - token_type
    TrashItem:
      type: object
      properties:
        dropped_at:
          type: string
        dropped_by:
          type: string
        files_kept:
          type: boolean
        id:
          type: string
        objects:
          type: integer
          format: int32
        purge_after:
          type: string
        purge_error:
          type: string
        purging:
          type: boolean
        securable:
          type: string
        securable_type:
          type: string
      required:
      - dropped_at
      - dropped_by
      - files_kept
      - id
      - objects
      - purge_after
      - purging
      - securable
      - securable_type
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
        storage_root:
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
        read_only:
          type: boolean
        server_identity:
          $ref: "#/components/schemas/ServerIdentityInfo"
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
        read_only:
          type: boolean
        url:
          type: string
    UpdateModelVersion:
      type: object
      properties:
        comment:
          type: string
    UpdateObject:
      type: object
      properties:
        comment:
          type: string
        new_name:
          type: string
        owner:
          type: string
    UpdatePermissions:
      type: object
      properties:
        changes:
          type: array
          items:
            $ref: "#/components/schemas/PermissionsChange"
        omit_permissions_in_response:
          type: boolean
      required:
      - changes
    UpdateServicePrincipal:
      type: object
      properties:
        active:
          type: boolean
        client_id:
          type: string
        client_secret:
          type: string
        issuer:
          type: string
        new_name:
          type: string
        subject:
          type: string
    UpdateTable:
      type: object
      properties:
        columns:
          type: array
          items:
            $ref: "#/components/schemas/ColumnInfo"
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
        groups:
          type: array
          items:
            $ref: "#/components/schemas/GroupMember"
        id:
          type: string
        meta:
          $ref: "#/components/schemas/Meta"
        name:
          $ref: "#/components/schemas/PersonName"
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
    ValidateCredentialRequest:
      type: object
      properties:
        aws_iam_role:
          $ref: "#/components/schemas/AwsIamRoleRequest"
        credential_name:
          type: string
        external_location_name:
          type: string
        purpose:
          type: string
        read_only:
          type: boolean
        url:
          type: string
    ValidateStorageCredential:
      type: object
      properties:
        aws_iam_role:
          $ref: "#/components/schemas/AwsIamRoleRequest"
        external_location_name:
          type: string
        read_only:
          type: boolean
        storage_credential_name:
          type: string
        url:
          type: string
    ValidationResponse:
      type: object
      properties:
        isDir:
          type: boolean
        results:
          type: array
          items:
            $ref: "#/components/schemas/ValidationResult"
      required:
      - results
    ValidationResult:
      type: object
      properties:
        message:
          type: string
        operation:
          type: string
        result:
          type: string
      required:
      - message
      - result
    VolumeInfo:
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
        schema_name:
          type: string
        storage_location:
          type: string
        updated_at:
          type: integer
          format: int64
        updated_by:
          type: string
        volume_id:
          type: string
        volume_type:
          type: string
      required:
      - catalog_name
      - created_at
      - created_by
      - full_name
      - name
      - schema_name
      - storage_location
      - updated_at
      - updated_by
      - volume_id
      - volume_type
  securitySchemes:
    bearer:
      scheme: bearer
      type: http
