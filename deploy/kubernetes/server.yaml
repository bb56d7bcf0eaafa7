apiVersion: apps/v1
kind: Deployment
metadata:
  name: tollgate
spec:
  replicas: 2
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: &server { app.kubernetes.io/name: tollgate, app.kubernetes.io/component: server }
  template:
    metadata:
      labels: *server
    spec:
      serviceAccountName: tollgate
      # These would set TOLLGATE_PORT and others after the Service's name.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 120
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: { matchLabels: *server }
      containers:
        - name: server
          image: tollgate
          ports:
            - { name: http, containerPort: 4700 }
            - { name: gate, containerPort: 7431 }
          env:
            - name: TOLLGATE_CONFIG
              value: /etc/tollgate/tollgate.toml
            - name: TOLLGATE_POD_NAME
              valueFrom: { fieldRef: { fieldPath: metadata.name } }
            - name: POD_IP
              valueFrom: { fieldRef: { fieldPath: status.podIP } }
            - name: TOLLGATE_PEER_URL
              value: http://$(POD_IP):4700
            - name: TOLLGATE_DATABASE_URL
              valueFrom: { secretKeyRef: { name: tollgate, key: database-url } }
            - name: TOLLGATE_MASTER_KEY
              valueFrom: { secretKeyRef: { name: tollgate, key: master-key } }
            - name: TOLLGATE_API_KEY
              valueFrom: { secretKeyRef: { name: tollgate, key: operator-key } }
          # Five minutes, for an upgrade's migrations.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: config, mountPath: /etc/tollgate, readOnly: true }
            - { name: scratch, mountPath: /tmp, subPath: tmp }
            - { name: scratch, mountPath: /home/agent, subPath: home }
      volumes:
        - name: data
          persistentVolumeClaim: { claimName: tollgate-data }
        - name: config
          configMap: { name: tollgate }
        - name: scratch
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: tollgate
spec:
  selector: { app.kubernetes.io/name: tollgate, app.kubernetes.io/component: server }
  ports:
    - { name: http, port: 4700, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tollgate
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: tollgate, app.kubernetes.io/component: server }
