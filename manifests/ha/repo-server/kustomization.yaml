# Repo-servers. They run what repositories hold, so they get no token and no rights.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../replicated
nameSuffix: -repo-server
labels:
  - pairs:
      app.kubernetes.io/name: plumb-repo-server
    includeSelectors: true
patches:
  - target: {kind: Deployment}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --components=repo-server}
      - {op: replace, path: /spec/template/spec/containers/0/ports/0, value: {name: repo, containerPort: 8081}}
      - {op: add, path: /spec/template/spec/automountServiceAccountToken, value: false}
  - target: {kind: Service, name: plumb}
    patch: |
      - {op: replace, path: /spec/ports, value: [{name: repo, port: 8081, targetPort: repo}]}
  - patch: |
      {$patch: delete, apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: plumb}}
  - patch: |
      {$patch: delete, apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: plumb}}
