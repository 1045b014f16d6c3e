apiVersion: apps.labhub.io/v1
kind: WebService
metadata:
  name: storefront
spec:
  tier: staging
  replicas: 2
  image: nginx:1.28.0
