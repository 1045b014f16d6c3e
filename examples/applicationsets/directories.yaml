# One Application for each directory under apps/. Commit a directory to deploy it, and remove it to retire it.
# Point both repoURLs at your copy of this repository.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: apps
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - git:
        repoURL: https://git.example.com/platform/plumb.git
        revision: main
        directories:
          - path: examples/applicationsets/apps/*
  template:
    metadata:
      name: "{{ .path.basenameNormalized }}"
    spec:
      project: default
      source:
        repoURL: https://git.example.com/platform/plumb.git
        targetRevision: main
        path: "{{ .path.path }}"
      destination:
        server: https://kubernetes.default.svc
        namespace: "{{ .path.basenameNormalized }}"
      syncPolicy:
        automated:
          prune: true
          selfHeal: true
        syncOptions:
          - CreateNamespace=true
