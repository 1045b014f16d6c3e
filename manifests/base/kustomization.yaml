# One process that runs every component, with rights over Plumb's own objects and nothing else.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - rbac.yaml
  - deployment.yaml
  - services.yaml
labels:
  - pairs:
      app.kubernetes.io/part-of: plumb
    includeTemplates: true
