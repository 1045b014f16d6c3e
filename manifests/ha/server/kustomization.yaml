# API servers: REST, gRPC, webhooks and the web UI.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../replicated
nameSuffix: -server
labels:
  - pairs:
      app.kubernetes.io/name: plumb-server
    includeSelectors: true
patches:
  - target: {kind: Deployment}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --components=api-server}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: "--repo-server=plumb-repo-server:8081"}
