# For another world, copy this file and duel.yaml under new names, and set TICKSTONE_WORLD in both.
apiVersion: v1
kind: Service
metadata: {name: tick}
spec:
  clusterIP: None
  # Services connect to each other before they are ready.
  publishNotReadyAddresses: true
  selector: {app: tick}
  ports: [{name: bus, port: 7391}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: tick}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector: {matchLabels: {app: tick}}
  template:
    metadata:
      labels: {app: tick, tier: service}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "7390"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, fsGroup: 10001, seccompProfile: {type: RuntimeDefault}}
      volumes: [{name: secrets, secret: {secretName: tickstone, defaultMode: 288}}]
      containers:
        - name: tick
          image: tickstone
          command: [tickstone-tick]
          envFrom: [{configMapRef: {name: settings}}]
          env: [{name: TICKSTONE_BUS_ADVERTISE, value: "tcp://tick:7391"}]
          volumeMounts: [{name: secrets, mountPath: /var/lib/tickstone/secrets, readOnly: true}]
          livenessProbe: {httpGet: {path: /healthz, port: 7390}}
          readinessProbe: {httpGet: {path: /readyz, port: 7390}, periodSeconds: 2}
          resources: {requests: {cpu: "1", memory: 512Mi}}
          securityContext: {readOnlyRootFilesystem: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
