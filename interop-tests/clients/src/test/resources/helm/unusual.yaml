# The values that least.yaml and full.yaml leave at their defaults.
image: {repository: registry.example.com/data/keydesk, pullPolicy: Always}
replicaCount: 2
auth:
  issuers:
    - url: https://login.example.com
      audiences: [keydesk]
  admins: [admin@example.com]
database:
  url: jdbc:postgresql://db-1.example.com,db-2.example.com/keydesk
storage:
  defaultRoot: s3://lake/warehouse
  s3: [{}]
jsonLogs: false
behindProxy: true
extraEnv:
  - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
persistence: {storageClass: fast, size: 1.5Ti}
resources:
  requests: {cpu: 1.5, memory: 2Gi, ephemeral-storage: 1Gi}
  limits: {cpu: 4, memory: 2Gi}
probes:
  liveness: {periodSeconds: 30}
shutdown: {delaySeconds: 0, drainSeconds: 3600}
disruptionBudget: {maxUnavailable: 25%}
service:
  type: LoadBalancer
  port: 443
  annotations: {example.com/internal: "true"}
ingress:
  enabled: true
  host: "*.example.com"
  annotations: {example.com/max-body-size: 16m}
serviceAccount: {name: catalog}
podAnnotations: {example.com/owner: data platform}
tolerations:
  - {key: dedicated, operator: Equal, value: services, effect: NoSchedule}
affinity:
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms:
        - matchExpressions: [{key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}]
filterWorker:
  enabled: true
  image: {repository: registry.example.com/data/copier, tag: "7"}
  replicaCount: 3
  clientSecret: {name: copier, idKey: id, secretKey: secret}
  extraArgs: [--check-every, "30", --conf, spark.sql.parquet.compression.codec=zstd]
  extraEnv:
    - {name: JDK_JAVA_OPTIONS, value: -Djavax.net.ssl.trustStore=/trust/store.p12}
  extraVolumes:
    - {name: trust, configMap: {name: trust}}
  extraVolumeMounts:
    - {name: trust, mountPath: /trust}
  resources:
    requests: {cpu: 4, memory: 8Gi, ephemeral-storage: 20Gi}
    limits: {memory: 8Gi}
  podAnnotations: {example.com/owner: data platform}
  podLabels: {team: data, app.kubernetes.io/name: keydesk}
  nodeSelector: {pool: batch}
  tolerations:
    - {key: spot, operator: Exists}
