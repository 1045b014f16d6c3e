apiVersion: v1
kind: Service
metadata:
  name: plumb
spec:
  selector:
    app.kubernetes.io/name: plumb
  ports:
    - name: https
      port: 443
      targetPort: api
---
apiVersion: v1
kind: Service
metadata:
  name: plumb-metrics
spec:
  selector:
    app.kubernetes.io/name: plumb
  ports:
    - name: metrics
      port: 8082
      targetPort: metrics
