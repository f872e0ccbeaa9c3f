apiVersion: v1
kind: Service
metadata: {name: world}
spec:
  clusterIP: None
  # Services connect to each other before they are ready.
  publishNotReadyAddresses: true
  selector: {app: world}
  ports: [{name: bus, port: 7391}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: world}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector: {matchLabels: {app: world}}
  template:
    metadata:
      labels: {app: world, tier: service}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "7390"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, fsGroup: 10001, seccompProfile: {type: RuntimeDefault}}
      volumes: [{name: secrets, secret: {secretName: tickstone, defaultMode: 288}}]
      containers:
        - name: world
          image: tickstone
          command: [tickstone-world]
          envFrom: [{configMapRef: {name: settings}}]
          volumeMounts: [{name: secrets, mountPath: /var/lib/tickstone/secrets, readOnly: true}]
          livenessProbe: {httpGet: {path: /healthz, port: 7390}}
          readinessProbe: {httpGet: {path: /readyz, port: 7390}, periodSeconds: 2}
          resources: {requests: {cpu: 100m, memory: 128Mi}}
          securityContext: {readOnlyRootFilesystem: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
