apiVersion: v1
kind: Service
metadata: {name: gateway}
spec:
  clusterIP: None
  # Services connect to each other before they are ready.
  publishNotReadyAddresses: true
  selector: {app: gateway}
  ports: [{name: http, port: 7380}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: gateway}
spec:
  selector: {matchLabels: {app: gateway}}
  template:
    metadata:
      labels: {app: gateway, tier: service}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "7390"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, fsGroup: 10001, seccompProfile: {type: RuntimeDefault}}
      volumes: [{name: secrets, secret: {secretName: tickstone, defaultMode: 288}}]
      containers:
        - name: gateway
          image: tickstone
          command: [tickstone-gateway]
          envFrom: [{configMapRef: {name: settings}}]
          env:
            - {name: TICKSTONE_HOST, value: 0.0.0.0}
            - {name: TICKSTONE_TRUSTED_EDGE, value: edge-pods}
            - {name: TICKSTONE_DRAIN_GRACE_MS, value: "5000"}
          volumeMounts: [{name: secrets, mountPath: /var/lib/tickstone/secrets, readOnly: true}]
          livenessProbe: {httpGet: {path: /healthz, port: 7390}}
          readinessProbe: {httpGet: {path: /readyz, port: 7390}, periodSeconds: 2}
          resources: {requests: {cpu: 500m, memory: 128Mi}}
          securityContext: {readOnlyRootFilesystem: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: gateway}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: gateway}
  minReplicas: 2
  maxReplicas: 16
  metrics:
    - type: Resource
      resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}
  # Each gateway that stops makes its clients reconnect, so shrink slowly.
  behavior:
    scaleDown:
      stabilizationWindowSeconds: 600
      policies: [{type: Pods, value: 1, periodSeconds: 120}]
