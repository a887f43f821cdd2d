{{/* Rules that span several values. They are here and not in the schema so that each can say what to do. */}}
{{- define "keydesk.checks" -}}
{{- $v := .Values }}
{{- if include "keydesk.several" . }}
  {{- if not $v.database.url }}
    {{- fail "H2 serves one replica. Set database.url to PostgreSQL, or keep replicaCount at 1 and autoscaling off." }}
  {{- end }}
  {{- if not $v.storage.defaultRoot }}
    {{- fail "Replicas cannot share a local default warehouse. Set storage.defaultRoot to a folder in an object store." }}
  {{- end }}
{{- end }}
{{- if not $v.auth.issuers }}
  {{- fail "auth.issuers is required: the url and audiences of your OpenID Connect provider." }}
{{- end }}
{{- if not $v.auth.admins }}
  {{- fail "auth.admins is required: the principals that administer the metastore." }}
{{- end }}
{{- if regexMatch "(?i)password=" $v.database.url }}
  {{- fail "database.url must not hold a password. Name a Secret in database.passwordSecret." }}
{{- end }}
{{- if and (not $v.database.url) (or $v.database.username $v.database.passwordSecret.name) }}
  {{- fail "database.username and database.passwordSecret need database.url. Without it the server uses H2." }}
{{- end }}
{{- range $start, $list := dict "s3" "s3" "abfs" "azure" "gs" "gcs" }}
  {{- if and (hasPrefix $start $v.storage.defaultRoot) (not (get $v.storage $list)) }}
    {{- fail (printf "storage.defaultRoot needs an entry in storage.%s that serves its bucket." $list) }}
  {{- end }}
{{- end }}
{{- if gt (int $v.autoscaling.minReplicas) (int $v.autoscaling.maxReplicas) }}
  {{- fail "autoscaling.minReplicas must not exceed autoscaling.maxReplicas." }}
{{- end }}
{{- if and $v.autoscaling.enabled (not (dig "requests" "cpu" "" $v.resources)) }}
  {{- fail "autoscaling needs resources.requests.cpu, since its target is a share of that." }}
{{- end }}
{{- if and $v.ingress.enabled (not $v.ingress.host) }}
  {{- fail "ingress.host is required for an ingress." }}
{{- end }}
{{- if and $v.serviceMonitor.enabled (not $v.serviceMonitor.clientSecret.name) }}
  {{- fail "serviceMonitor.clientSecret.name is required: metrics need the token of a service principal." }}
{{- end }}
{{- if and $v.filterWorker.enabled (not $v.filterWorker.clientSecret.name) }}
  {{- fail "filterWorker.clientSecret.name is required: a Secret with the id and secret of a service that has BUILD FILTERED COPIES." }}
{{- end }}
{{- if has "--once" $v.filterWorker.extraArgs }}
  {{- fail "filterWorker.extraArgs must not have --once, since Kubernetes would start the worker again and again." }}
{{- end }}

{{- $taken := list "SPRINGDATASOURCEURL" "KEYDESKSTORAGEDEFAULTROOT" }}
{{- range include "keydesk.env" . | fromYamlArray }}
  {{- $taken = append $taken (replace "_" "" .name) }}
{{- end }}
{{- include "keydesk.checkEnv" (dict "path" "extraEnv" "entries" $v.extraEnv "taken" $taken) }}
{{- $taken = list "KEYDESKURL" "KEYDESKCLIENTID" "KEYDESKCLIENTSECRET" "SPARKLOCALHOSTNAME" }}
{{- include "keydesk.checkEnv" (dict "path" "filterWorker.extraEnv" "entries" $v.filterWorker.extraEnv "taken" $taken) }}
{{- end }}

{{/* Spring reads DATA_DIR and DATADIR as one setting, so names are compared without their separators. */}}
{{- define "keydesk.checkEnv" -}}
{{- range .entries }}
  {{- $name := regexReplaceAll "[^A-Z0-9]" (upper .name) "" }}
  {{- if has $name $.taken }}
    {{- fail (printf "%s must not set %s, which comes from the chart's own values." $.path .name) }}
  {{- end }}
  {{- if and .value (regexMatch "(PASSWORD|SECRET|SECRETACCESSKEY)$" $name) }}
    {{- fail (printf "%s must take %s from a Secret, with valueFrom." $.path .name) }}
  {{- end }}
{{- end }}
{{- end }}
