{{- if and .Values.disruptionBudget.enabled (include "keydesk.several" .) }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "keydesk.name" . }}
  labels:
    {{- include "keydesk.labels" . | nindent 4 }}
spec:
  maxUnavailable: {{ .Values.disruptionBudget.maxUnavailable }}
  selector:
    matchLabels:
      {{- include "keydesk.selector" . | nindent 6 }}
{{- end }}
