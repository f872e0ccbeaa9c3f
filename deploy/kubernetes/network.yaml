# Only the edge can be reached from outside, and only store can reach PostgreSQL.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: services}
spec:
  podSelector: {matchLabels: {tier: service}}
  ingress:
    - from: [{podSelector: {matchLabels: {tier: service}}}]
    - from: [{podSelector: {matchLabels: {app: edge}}}]
      ports: [{port: 7380}]
    - from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}}]
      ports: [{port: 7390}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: postgres}
spec:
  podSelector: {matchLabels: {app: postgres}}
  ingress:
    - from: [{podSelector: {matchLabels: {app: store}}}]
