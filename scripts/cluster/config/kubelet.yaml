apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication:
  x509: { clientCAFile: /run/cluster/cert.pem }
cgroupDriver: cgroupfs
failSwapOn: false
makeIPTablesUtilChains: false
resolvConf: ""
# Lets it run without raising its own limits.
featureGates: { KubeletInUserNamespace: true }
oomScoreAdj: 0
# An image that was removed could not be pulled again.
imageGCHighThresholdPercent: 100
evictionHard: { memory.available: 100Mi }
podPidsLimit: 1024
volumePluginDir: /var/lib/kubelet/volume-plugins
