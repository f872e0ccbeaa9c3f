# The optional secret `llm` holds the TICKSTONE_LLM_* settings.
apiVersion: apps/v1
kind: Deployment
metadata: {name: duel}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector: {matchLabels: {app: duel}}
  template:
    metadata:
      labels: {app: duel, tier: service}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "7390"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, fsGroup: 10001, seccompProfile: {type: RuntimeDefault}}
      volumes: [{name: secrets, secret: {secretName: tickstone, defaultMode: 288}}]
      containers:
        - name: duel
          image: tickstone
          command: [tickstone-duel]
          envFrom: [{configMapRef: {name: settings}}, {secretRef: {name: llm, optional: true}}]
          # Gateways connect to it for its matches.
          env:
            - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
            - {name: TICKSTONE_BUS_ADVERTISE, value: "tcp://$(POD_IP):7391"}
          volumeMounts: [{name: secrets, mountPath: /var/lib/tickstone/secrets, readOnly: true}]
          livenessProbe: {httpGet: {path: /healthz, port: 7390}}
          readinessProbe: {httpGet: {path: /readyz, port: 7390}, periodSeconds: 2}
          resources: {requests: {cpu: 100m, memory: 128Mi}}
          securityContext: {readOnlyRootFilesystem: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
