{{- define "keydesk.name" -}}
{{- ternary .Release.Name (printf "%s-keydesk" .Release.Name) (contains "keydesk" .Release.Name) | trunc 63 | trimSuffix "-" -}}
{{- end }}

{{- define "keydesk.selector" -}}
app.kubernetes.io/name: keydesk
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "keydesk.labels" -}}
{{ include "keydesk.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ .Chart.Name }}-{{ .Chart.Version }}
{{- end }}

{{/* Workers have another name than the server, so that its Service, Deployment and disruption budget do not select them. */}}
{{- define "keydesk.workerSelector" -}}
app.kubernetes.io/name: keydesk-filter-worker
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "keydesk.workerLabels" -}}
{{- merge (include "keydesk.workerSelector" . | fromYaml) (include "keydesk.labels" . | fromYaml) | toYaml -}}
{{- end }}

{{- define "keydesk.serviceAccount" -}}
{{- .Values.serviceAccount.name | default (ternary (include "keydesk.name" .) "default" .Values.serviceAccount.create) -}}
{{- end }}

{{/* Not empty if more than one replica can run. */}}
{{- define "keydesk.several" -}}
{{- if or .Values.autoscaling.enabled (gt (int .Values.replicaCount) 1) }}yes{{ end -}}
{{- end }}

{{/* Not empty if the data folder holds H2 or the default warehouse. */}}
{{- define "keydesk.stateful" -}}
{{- if not (and .Values.database.url .Values.storage.defaultRoot) }}yes{{ end -}}
{{- end }}
