apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
  labels:
    {{- include "greeter.labels" . | nindent 4 }}
spec:
  selector:
    {{- include "greeter.labels" . | nindent 4 }}
  ports:
    - name: http
      port: 80
      targetPort: http
