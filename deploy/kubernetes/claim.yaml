# The data folder of every replica. A sandbox mounts only its own parts of it.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: tollgate-data
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: { storage: 100Gi }
