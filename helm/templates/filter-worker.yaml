{{- if .Values.filterWorker.enabled }}
{{- $worker := .Values.filterWorker }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "keydesk.name" . | trunc 49 | trimSuffix "-" }}-filter-worker
  labels:
    {{- include "keydesk.workerLabels" . | nindent 4 }}
spec:
  replicas: {{ $worker.replicaCount }}
  selector:
    matchLabels:
      {{- include "keydesk.workerSelector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "keydesk.workerLabels" . | fromYaml) $worker.podLabels | toYaml | nindent 8 }}
      {{- with $worker.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      # The server's service account can have a role at the store. A worker needs only the keys of its leases, so it names no account.
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      containers:
        - name: filter-worker
          {{- $repository := $worker.image.repository | default (print .Values.image.repository "-filter-worker") }}
          image: {{ printf "%s:%s" $repository (coalesce $worker.image.tag .Values.image.tag .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          {{- with $worker.extraArgs }}
          args:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          env:
            - name: KEYDESK_URL
              value: http://{{ include "keydesk.name" . }}.{{ .Release.Namespace }}.svc:{{ .Values.service.port }}
            {{- $client := $worker.clientSecret }}
            {{- range $name, $key := dict "KEYDESK_CLIENT_ID" $client.idKey "KEYDESK_CLIENT_SECRET" $client.secretKey }}
            - name: {{ $name }}
              valueFrom:
                secretKeyRef:
                  name: {{ quote $client.name }}
                  key: {{ quote $key }}
            {{- end }}
            # The executors of a Spark cluster call the worker back, and cannot resolve a pod's name.
            - name: SPARK_LOCAL_HOSTNAME
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            {{- with $worker.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          resources:
            {{- toYaml $worker.resources | nindent 12 }}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: tmp
              mountPath: /tmp
            {{- with $worker.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: tmp
          emptyDir: {}
        {{- with $worker.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- range $field := list "nodeSelector" "tolerations" "affinity" }}
      {{- with get $worker $field }}
      {{ $field }}:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
{{- end }}
