# What the three components have in common: two replicas kept apart, a disruption budget, and the shared key.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base
  - disruption-budget.yaml
patches:
  - path: deployment.yaml
  - target: {kind: Deployment}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --repo-server-key=/keys/key}
