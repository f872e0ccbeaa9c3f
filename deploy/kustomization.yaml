# kubectl apply -k deploy. docs/deploy.md says which two secrets to create first.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: tickstone
resources:
  - kubernetes/settings.yaml
  - kubernetes/postgres.yaml
  - kubernetes/store.yaml
  - kubernetes/world.yaml
  - kubernetes/tick.yaml
  - kubernetes/duel.yaml
  - kubernetes/matches.yaml
  - kubernetes/gateway.yaml
  - kubernetes/edge.yaml
  - kubernetes/network.yaml
configMapGenerator:
  - name: edge
    files: [edge/haproxy.cfg]
# Name the registry to which you pushed the image.
images:
  - {name: tickstone, newName: tickstone, newTag: local}
