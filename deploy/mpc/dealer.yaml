# The dealer, for a cluster that neither other operator controls. docs/mpc-deploy.md makes its secret.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: blindfold-dealer
spec:
  replicas: 2
  selector:
    matchLabels: {app: blindfold-dealer}
  template:
    metadata:
      labels: {app: blindfold-dealer}
    spec:
      # Its mount would lie within the read-only /run/secrets.
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: dealer
          image: registry.example/blindfold-server
          args:
            - --role=dealer
            - --identity=/run/secrets/identity
          ports:
            - {name: https, containerPort: 8000}
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          startupProbe:
            httpGet: {path: /v2/health/live, port: https, scheme: HTTPS}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /v2/health/live, port: https, scheme: HTTPS}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /v2/health/ready, port: https, scheme: HTTPS}
            periodSeconds: 5
            timeoutSeconds: 5
          volumeMounts:
            - {name: secrets, mountPath: /run/secrets, readOnly: true}
            - {name: temporary, mountPath: /tmp}
      volumes:
        - name: secrets
          secret: {secretName: blindfold-dealer, defaultMode: 0440}
        - name: temporary
          emptyDir: {sizeLimit: 512Mi}
---
apiVersion: v1
kind: Service
metadata:
  name: blindfold-dealer
spec:
  # TLS ends at the pods, so the load balancer sees no share.
  type: LoadBalancer
  selector: {app: blindfold-dealer}
  ports:
    - {name: https, port: 443, targetPort: https}
