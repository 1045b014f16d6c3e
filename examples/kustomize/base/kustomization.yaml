apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - webservice.yaml
labels:
  - pairs:
      app.kubernetes.io/name: storefront
