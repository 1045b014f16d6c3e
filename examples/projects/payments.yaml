# What one team may deploy, from where, to where, and when.
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: payments
  namespace: argocd
  # The project stays until its last Application has gone.
  finalizers:
    - resources-finalizer.argocd.argoproj.io
spec:
  description: The payments team's services
  sourceRepos:
    - https://git.example.com/payments/*
    - https://git.example.com/platform/plumb.git
  destinations:
    - server: https://kubernetes.default.svc
      namespace: payments-*
  # Of cluster-scoped kinds, only these.
  clusterResourceWhitelist:
    - group: ""
      kind: Namespace
  # Of namespaced kinds, all but these.
  namespaceResourceBlacklist:
    - group: ""
      kind: ResourceQuota
    - group: ""
      kind: LimitRange
    - group: networking.k8s.io
      kind: NetworkPolicy
  roles:
    - name: deployer
      description: Sees and syncs the team's Applications
      policies:
        - p, proj:payments:deployer, applications, get, payments/*, allow
        - p, proj:payments:deployer, applications, sync, payments/*, allow
      groups:
        - payments-team
  # From Friday evening to Monday morning, production changes only when a person asks.
  syncWindows:
    - kind: deny
      schedule: "0 18 * * 5"
      duration: 60h
      timeZone: Europe/Berlin
      applications:
        - "*-prod"
      manualSync: true
