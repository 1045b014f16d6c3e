# Any Pod may read the metrics. Every other port is closed unless a policy below opens it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: plumb-metrics
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/part-of: plumb
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector: {}
      ports:
        - port: metrics
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: plumb-server
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: plumb-server
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: api
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: plumb-repo-server
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: plumb-repo-server
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - {key: app.kubernetes.io/name, operator: In, values: [plumb-controller, plumb-server]}
      ports:
        - port: repo
