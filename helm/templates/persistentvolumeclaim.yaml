{{- if and (include "keydesk.stateful" .) (not .Values.persistence.existingClaim) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "keydesk.name" . }}
  labels:
    {{- include "keydesk.labels" . | nindent 4 }}
  annotations:
    # Uninstalling must not delete the catalog.
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.persistence.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ quote .Values.persistence.size }}
{{- end }}
