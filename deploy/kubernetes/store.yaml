apiVersion: v1
kind: Service
metadata: {name: store}
spec:
  clusterIP: None
  # Services connect to each other before they are ready.
  publishNotReadyAddresses: true
  selector: {app: store}
  ports: [{name: bus, port: 7391}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: store}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector: {matchLabels: {app: store}}
  template:
    metadata:
      labels: {app: store, tier: service}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "7390"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, fsGroup: 10001, seccompProfile: {type: RuntimeDefault}}
      volumes: [{name: secrets, secret: {secretName: tickstone, defaultMode: 288}}]
      containers:
        - name: store
          image: tickstone
          command: [tickstone-store]
          envFrom: [{configMapRef: {name: settings}}]
          env:
            - {name: PGPASSWORD, valueFrom: {secretKeyRef: {name: database, key: password}}}
            - {name: TICKSTONE_DATABASE_URL, value: "postgresql://tickstone@postgres/tickstone"}
          volumeMounts: [{name: secrets, mountPath: /var/lib/tickstone/secrets, readOnly: true}]
          livenessProbe: {httpGet: {path: /healthz, port: 7390}}
          readinessProbe: {httpGet: {path: /readyz, port: 7390}, periodSeconds: 2}
          resources: {requests: {cpu: 250m, memory: 256Mi}}
          securityContext: {readOnlyRootFilesystem: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
