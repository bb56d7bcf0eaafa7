# A sandbox reaches the gate and nothing else, not even DNS, and nothing reaches it. Each one checks this before it runs.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tollgate-sandboxes
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: tollgate, app.kubernetes.io/component: sandbox }
  policyTypes: [Ingress, Egress]
  egress:
    - to:
        - podSelector:
            matchLabels: { app.kubernetes.io/name: tollgate, app.kubernetes.io/component: server }
      ports:
        - { protocol: TCP, port: 7431 }
        - { protocol: TCP, port: 7432 }
