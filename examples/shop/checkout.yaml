apiVersion: apps.labhub.io/v1
kind: WebService
metadata:
  name: checkout
spec:
  image: nginx:1.27.3
  replicas: 3
