apiVersion: v1
kind: Namespace
metadata:
  name: tollgate
  labels:
    # The server may create pods, and this keeps it from creating one that could reach the node.
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
