apiVersion: apps.labhub.io/v1
kind: WebService
metadata:
  name: storefront
spec:
  tier: test
  replicas: 1
