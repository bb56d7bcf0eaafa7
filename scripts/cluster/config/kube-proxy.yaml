apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
clientConnection: { kubeconfig: /run/cluster/kubeconfig }
mode: nftables
clusterCIDR: 10.244.0.0/16
oomScoreAdj: 0
# Zero leaves the machine's settings alone.
conntrack: { maxPerCore: 0, tcpEstablishedTimeout: 0s, tcpCloseWaitTimeout: 0s }
