# More hosts of matches, beside duel. Each is a duel process that serves no world.
apiVersion: apps/v1
kind: Deployment
metadata: {name: matches}
spec:
  selector: {matchLabels: {app: matches}}
  template:
    metadata:
      labels: {app: matches, tier: service}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "7390"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # A host that is told to stop lets its matches go on for 5 minutes, which is a real-time fight's longest.
      terminationGracePeriodSeconds: 330
      securityContext: {runAsNonRoot: true, fsGroup: 10001, seccompProfile: {type: RuntimeDefault}}
      volumes: [{name: secrets, secret: {secretName: tickstone, defaultMode: 288}}]
      containers:
        - name: matches
          image: tickstone
          command: [tickstone-duel, --world=0, --match-drain-ms=300000, --drain-timeout-ms=320000]
          envFrom: [{configMapRef: {name: settings}}]
          env:
            - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
            - {name: TICKSTONE_BUS_ADVERTISE, value: "tcp://$(POD_IP):7391"}
          volumeMounts: [{name: secrets, mountPath: /var/lib/tickstone/secrets, readOnly: true}]
          livenessProbe: {httpGet: {path: /healthz, port: 7390}}
          readinessProbe: {httpGet: {path: /readyz, port: 7390}, periodSeconds: 2}
          resources: {requests: {cpu: 500m, memory: 512Mi}}
          securityContext: {readOnlyRootFilesystem: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: matches}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: matches}
  minReplicas: 1
  maxReplicas: 16
  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]
