# One WebService in four environments. A commit reaches dev, then test and staging one at a time, then prod, and each
# step starts only when the one before is Synced and Healthy with that commit.
#
# Staging needs applicationsetcontroller.enable.progressive.syncs: "true" in the ConfigMap argocd-cmd-params-cm.
# Point repoURL at your copy of this repository, then:
#
#   plumb appset generate -f environments.yaml
#   plumb appset create -f environments.yaml
#   plumb appset rollout storefront
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: storefront
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - list:
        elements:
          - env: dev
          - env: test
          - env: staging
          - env: prod
  strategy:
    type: RollingSync
    deletionOrder: Reverse
    rollingSync:
      steps:
        - matchExpressions:
            - {key: env, operator: In, values: [dev]}
        - matchExpressions:
            - {key: env, operator: In, values: [test, staging]}
          maxUpdate: 1
        - matchExpressions:
            - {key: env, operator: In, values: [prod]}
  template:
    metadata:
      name: storefront-{{ .env }}
      labels:
        env: "{{ .env }}"
    spec:
      project: default
      source:
        repoURL: https://git.example.com/platform/plumb.git
        targetRevision: main
        path: examples/kustomize/overlays/{{ .env }}
      destination:
        server: https://kubernetes.default.svc
        namespace: storefront-{{ .env }}
      syncPolicy:
        automated:
          prune: true
        syncOptions:
          - CreateNamespace=true
