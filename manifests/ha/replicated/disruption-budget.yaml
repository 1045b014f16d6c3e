apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: plumb
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: plumb
