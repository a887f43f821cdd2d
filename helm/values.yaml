image:
  # No image is published. Build the Dockerfile, and push it where your cluster can pull.
  repository: keydesk
  # Empty for the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

# More than one needs database.url and storage.defaultRoot.
replicaCount: 1

auth:
  # Required. Each has url and audiences, and may have principalClaim and groupsClaim.
  issuers: []
  # Required.
  admins: []
  autoProvision: false
  # Here and below, an empty setting keeps the server's default.
  tokenTtl: ""

database:
  # jdbc:postgresql://HOST/DATABASE, or HOST,HOST for a primary and its standby. Empty for H2 on a persistent volume.
  url: ""
  username: ""
  passwordSecret:
    name: ""
    key: password

storage:
  # An s3://, abfss:// or gs:// folder. Empty for a folder on a persistent volume.
  defaultRoot: ""
  # Each may have buckets, endpoint, stsEndpoint, region, pathStyle, roleArn, kms, sourceIdentity, access and
  # keySecret: {name, idKey, secretKey}. Without keySecret the server uses the pod's own identity.
  # roleArn is assumed without an external id, so it cannot be a role whose trust policy demands one: see docs/aws.md.
  s3: []
  # Each has account, and may have tenantId, clientId, endpoint, authorityHost and clientSecret: {name, key}.
  # Without clientSecret the server uses the pod's workload identity.
  azure: []
  # Each has buckets, and may have endpoint, stsEndpoint and credentialsSecret: {name, key}, the JSON of a service account.
  # Without credentialsSecret the server uses the pod's workload identity.
  gcs: []

vending:
  ttl: ""
audit:
  retention: ""
cache:
  maxSize: ""

jsonLogs: true
# Believe X-Forwarded-* headers from private addresses. An enabled ingress implies it.
behindProxy: false

# Entries of a container's env, for every other setting. Kubernetes expands $(NAME) in these; write $$ for a $.
extraEnv: []
extraVolumes: []
extraVolumeMounts: []

# Used only for H2 or a local default warehouse.
persistence:
  existingClaim: ""
  storageClass: ""
  size: 10Gi

# The heap takes up to 60% of the memory limit.
resources:
  requests:
    cpu: 500m
    memory: 1Gi
  limits:
    memory: 1Gi

probes:
  # Five minutes, which includes migrating the database.
  startup: {periodSeconds: 2, timeoutSeconds: 2, failureThreshold: 150}
  liveness: {periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6}
  readiness: {periodSeconds: 5, timeoutSeconds: 3, failureThreshold: 3}

shutdown:
  # Keeps serving while load balancers learn that the pod is going.
  delaySeconds: 5
  # For the requests in flight after that.
  drainSeconds: 30

autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 6
  targetCpuPercent: 70

# Made only for several replicas.
disruptionBudget:
  enabled: true
  maxUnavailable: 1

service:
  type: ClusterIP
  port: 8080
  annotations: {}

ingress:
  enabled: false
  className: ""
  host: ""
  # The name of a TLS Secret. Leave it empty only if TLS ends further out.
  tlsSecret: ""
  annotations: {}

serviceAccount:
  create: true
  name: ""
  # For IRSA: eks.amazonaws.com/role-arn. EKS Pod Identity needs none; turn its session tags off.
  annotations: {}

serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
  # The credentials of a service principal, which needs no grants.
  clientSecret:
    name: ""
    idKey: client_id
    secretKey: client_secret

# Workers build the copies that row filters and column masks call for. Of the server's values they share only those under image.
filterWorker:
  enabled: false
  image:
    # The Dockerfile's target filter-worker. Empty for image.repository with -filter-worker at its end.
    repository: ""
    # Empty for the server's tag.
    tag: ""
  replicaCount: 1
  # Required. The credentials of a service that has BUILD FILTERED COPIES.
  clientSecret:
    name: ""
    idKey: client_id
    secretKey: client_secret
  # Options of bin/filter-worker, such as [--check-every, "30"].
  extraArgs: []
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []
  # The heap takes up to 60% of the memory limit.
  resources:
    requests:
      cpu: 1
      memory: 4Gi
    limits:
      memory: 4Gi
  podAnnotations: {}
  podLabels: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}

podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
