# docs/kubernetes.md says how to use this as the base of your own overlay.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: tollgate
labels:
  - pairs: { app.kubernetes.io/name: tollgate }
resources:
  - namespace.yaml
  - rbac.yaml
  - network-policy.yaml
  - claim.yaml
  - server.yaml
configMapGenerator:
  - name: tollgate
    files: [tollgate.toml]
