# For someone who administers one namespace. It holds nothing cluster-scoped, so the CRDs must be there already.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: argocd
resources:
  - ../base
  - workloads.yaml
