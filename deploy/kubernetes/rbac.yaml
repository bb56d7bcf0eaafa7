apiVersion: v1
kind: ServiceAccount
metadata:
  name: tollgate
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: tollgate
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, get, list, watch, deletecollection]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [create, deletecollection]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [create, deletecollection]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: tollgate
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: tollgate }
subjects:
  - { kind: ServiceAccount, name: tollgate }
