apiVersion: apps.labhub.io/v1
kind: WebService
metadata:
  name: storefront
spec:
  image: nginx:1.27.3
  replicas: 1
  port: 80
