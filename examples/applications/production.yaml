# An Application as one would run it in production. It belongs to the project in ../projects/payments.yaml.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: payments-prod
  namespace: argocd
  # Deleting the Application deletes what it deployed.
  finalizers:
    - resources-finalizer.argocd.argoproj.io
spec:
  project: payments
  source:
    repoURL: https://git.example.com/platform/plumb.git
    targetRevision: main
    path: examples/shop
  destination:
    server: https://kubernetes.default.svc
    namespace: payments-prod
  syncPolicy:
    automated:
      prune: true # delete what leaves Git
      selfHeal: true # undo edits made by hand
    syncOptions:
      - CreateNamespace=true
      - PruneLast=true
      # Without this, the next sync would still set the ignored field to what Git says.
      - RespectIgnoreDifferences=true
    retry:
      limit: 5
      backoff:
        duration: 5s
        factor: 2
        maxDuration: 3m
  # An autoscaler decides the number of replicas.
  ignoreDifferences:
    - group: apps
      kind: Deployment
      jsonPointers:
        - /spec/replicas
