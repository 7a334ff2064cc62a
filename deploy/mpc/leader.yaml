# The leader, for a cluster that neither other operator controls. docs/mpc-deploy.md makes its secret.
# Set the image and the follower's address, and put the model's server/ folder on the claim blindfold-model.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: blindfold-leader
spec:
  replicas: 2
  selector:
    matchLabels: {app: blindfold-leader}
  template:
    metadata:
      labels: {app: blindfold-leader}
    spec:
      # Its mount would lie within the read-only /run/secrets.
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: leader
          image: registry.example/blindfold-server
          args:
            - /model
            - --role=leader
            - --dealer-name=$(DEALER_NAME)
            - --follower=https://follower.example
            - --follower-ca=/run/secrets/follower.crt
            - --follower-token-file=/run/secrets/follower.token
          env:
            - name: DEALER_NAME
              valueFrom:
                secretKeyRef: {name: blindfold-leader, key: dealer.name}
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
          secret: {secretName: blindfold-leader, defaultMode: 0440}
        - name: temporary
          emptyDir: {sizeLimit: 512Mi}
        - name: model
          persistentVolumeClaim: {claimName: blindfold-model, readOnly: true}
---
apiVersion: v1
kind: Service
metadata:
  name: blindfold-leader
spec:
  # TLS ends at the pods, so the load balancer sees no share.
  type: LoadBalancer
  selector: {app: blindfold-leader}
  ports:
    - {name: https, port: 443, targetPort: https}
