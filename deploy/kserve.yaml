# A model's server/ folder on KServe's Triton runtime. TLS and the token are the gateway's to enforce.
apiVersion: serving.kserve.io/v1beta1
kind: InferenceService
metadata:
  name: blindfold
spec:
  predictor:
    minReplicas: 2
    maxReplicas: 8
    model:
      modelFormat:
        name: triton
      protocolVersion: v2
      # The folder that holds manifest.json and a folder for each graph.
      storageUri: pvc://models/my-model/server
      resources:
        # No GPU: pad's integer graphs are exact only on a CPU.
        requests: {cpu: "2", memory: 2Gi}
        limits: {cpu: "2", memory: 2Gi}
