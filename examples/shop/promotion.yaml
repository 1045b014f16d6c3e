apiVersion: v1
kind: ConfigMap
metadata:
  name: promotion
data:
  banner: Free delivery this week
