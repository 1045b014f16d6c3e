# Controllers. They share the Applications among themselves, so add replicas as you need them.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../replicated
nameSuffix: -controller
labels:
  - pairs:
      app.kubernetes.io/name: plumb-controller
    includeSelectors: true
patches:
  - target: {kind: Deployment}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --components=app-controller}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: "--repo-server=plumb-repo-server:8081"}
      - {op: remove, path: /spec/template/spec/containers/0/ports/0}
  - patch: |
      {$patch: delete, apiVersion: v1, kind: Service, metadata: {name: plumb}}
