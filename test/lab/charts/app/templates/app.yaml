apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  greeting: {{ .Values.greeting | quote }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {app: {{ .Release.Name }}}
  template:
    metadata:
      labels: {app: {{ .Release.Name }}, release: {{ .Release.Name }}}
    spec:
      {{- with .Values.pod }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
      containers:
        - name: app
          image: {{ .Values.image }}
          {{- with .Values.password }}
          env: [{name: PASSWORD, value: {{ . | quote }}}]
          {{- end }}
{{- with .Values.password }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ $.Release.Name }}
stringData:
  password: {{ . | quote }}
  # Unquoted on purpose: a number makes the server reject the patch, and Helm then stores the patch.
  pin: {{ $.Values.pin | default "none" }}
{{- end }}
{{- with .Values.claim }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ . }}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
{{- end }}
{{- with and .Values.installCRDs .Values.crdGroup }}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.{{ . }}
spec:
  group: {{ . }}
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
{{- end }}
{{- with .Values.extra }}
---
{{ . }}
{{- end }}
