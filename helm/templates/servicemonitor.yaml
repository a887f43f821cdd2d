{{- if .Values.serviceMonitor.enabled }}
{{- $client := .Values.serviceMonitor.clientSecret }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "keydesk.name" . }}
  labels:
    {{- merge (include "keydesk.labels" . | fromYaml) .Values.serviceMonitor.labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "keydesk.selector" . | nindent 6 }}
  endpoints:
    - port: http
      path: /actuator/prometheus
      interval: {{ .Values.serviceMonitor.interval }}
      oauth2:
        tokenUrl: http://{{ include "keydesk.name" . }}.{{ .Release.Namespace }}.svc:{{ .Values.service.port }}/api/1.0/unity-control/auth/tokens
        clientId:
          secret:
            name: {{ quote $client.name }}
            key: {{ quote $client.idKey }}
        clientSecret:
          name: {{ quote $client.name }}
          key: {{ quote $client.secretKey }}
{{- end }}
