# The follower, for a cluster that neither other operator controls. docs/mpc-deploy.md makes its secret.
# Set the image and the dealer's address, and put the model's server/ folder on the claim blindfold-model.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: blindfold-follower
spec:
  replicas: 2
  selector:
    matchLabels: {app: blindfold-follower}
  template:
    metadata:
      labels: {app: blindfold-follower}
    spec:
      # Its mount would lie within the read-only /run/secrets.
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: follower
          image: registry.example/blindfold-server
          args:
            - /model
            - --role=follower
            - --identity=/run/secrets/identity
            - --dealer=https://dealer.example
            - --dealer-ca=/run/secrets/dealer.crt
            - --dealer-token-file=/run/secrets/dealer.token
          ports:
            - {name: https, containerPort: 8000}
          resources:
            requests: {cpu: "1", memory: 3Gi}
            limits: {memory: 3Gi}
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
            - {name: model, mountPath: /model, readOnly: true}
      volumes:
        - name: secrets
          secret: {secretName: blindfold-follower, defaultMode: 0440}
        - name: temporary
          emptyDir: {sizeLimit: 512Mi}
        - name: model
          persistentVolumeClaim: {claimName: blindfold-model, readOnly: true}
---
apiVersion: v1
kind: Service
metadata:
  name: blindfold-follower
spec:
  # TLS ends at the pods, so the load balancer sees no share.
  type: LoadBalancer
  selector: {app: blindfold-follower}
  ports:
    - {name: https, port: 443, targetPort: https}
