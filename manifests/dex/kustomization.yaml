# The single Deployment, with Dex for single sign-on. Name ../ha in its place for the highly available install.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: argocd
resources:
  - ../single
  - dex.yaml
