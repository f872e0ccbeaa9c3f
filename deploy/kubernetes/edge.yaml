apiVersion: v1
kind: Service
metadata: {name: edge}
spec:
  type: LoadBalancer
  # Keeps the client's address, on which the gateways' limits rest.
  externalTrafficPolicy: Local
  selector: {app: edge}
  ports: [{name: http, port: 7380}]
---
# Gateways believe X-Forwarded-For only from the addresses behind this name.
apiVersion: v1
kind: Service
metadata: {name: edge-pods}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app: edge}
  ports: [{name: http, port: 7380}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: edge}
spec:
  replicas: 2
  selector: {matchLabels: {app: edge}}
  template:
    metadata: {labels: {app: edge}}
    spec:
      automountServiceAccountToken: false
      volumes:
        - {name: config, configMap: {name: edge}}
        - {name: tls, secret: {secretName: tls, optional: true}}
      containers:
        - name: edge
          image: haproxy:3.0
          # It reads the certificate as root, then serves as nobody.
          securityContext: {runAsUser: 0}
          env:
            - {name: GATEWAYS, value: gateway.tickstone.svc.cluster.local}
            - {name: MAX_CONNECTIONS, value: "8000"}
            # For TLS, create the secret `tls` with the key `tls.pem`, and set this to "on".
            - {name: TLS, value: ""}
          volumeMounts:
            - {name: config, mountPath: /usr/local/etc/haproxy}
            - {name: tls, mountPath: /etc/edge}
          readinessProbe: {tcpSocket: {port: 7380}}
          resources: {requests: {cpu: 250m, memory: 256Mi}}
