# The single Deployment for a cluster that has Argo CD's CRDs, which stay as they are. See docs/switching.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../single
patches:
  - target: {kind: CustomResourceDefinition, name: '.*\.argoproj\.io'}
    patch: |
      {$patch: delete, apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: any}}
