# kubectl apply -f deploy/kubernetes/. Set the image to your registry's copy first.
apiVersion: apps/v1
kind: Deployment
metadata: { name: zhtag }
spec:
  selector: { matchLabels: { app: zhtag } }
  # An old pod goes first and frees its GPU: with no spare one, a pod that came first would wait for ever.
  strategy: { rollingUpdate: { maxUnavailable: 1, maxSurge: 0 } }
  template:
    metadata:
      labels: { app: zhtag }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "8000" }
    spec:
      enableServiceLinks: false # They would set ZHTAG_PORT to the Service's URL.
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 140 # The preStop pause, the default deadline, and a little more.
      securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
      tolerations: [{ key: nvidia.com/gpu, operator: Exists, effect: NoSchedule }]
      containers:
        - name: zhtag
          image: zhtag:cuda
          ports: [{ name: http, containerPort: 8000 }]
          env:
            - { name: ZHTAG_DEVICE, value: cuda }
            - { name: ZHTAG_WORKERS, value: "2" }
          resources:
            requests: { cpu: "4", memory: 4Gi }
            limits: { memory: 6Gi, nvidia.com/gpu: "1" }
          startupProbe: { httpGet: { path: /health/ready, port: http }, periodSeconds: 2, failureThreshold: 60 }
          readinessProbe: { httpGet: { path: /health/ready, port: http }, periodSeconds: 5, timeoutSeconds: 2 }
          livenessProbe: { httpGet: { path: /health/live, port: http }, periodSeconds: 10, timeoutSeconds: 5 }
          lifecycle:
            # The Service needs a moment to stop sending requests, which would get 503 after SIGTERM.
            preStop: { exec: { command: [sleep, "10"] } }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts: [{ name: tmp, mountPath: /tmp }]
      volumes: [{ name: tmp, emptyDir: { medium: Memory } }]
---
apiVersion: v1
kind: Service
metadata: { name: zhtag }
spec:
  selector: { app: zhtag }
  ports: [{ name: http, port: 80, targetPort: http }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: zhtag }
spec:
  maxUnavailable: 1
  selector: { matchLabels: { app: zhtag } }
---
# Needs a custom metrics API, such as prometheus-adapter, that exposes zhtag_queue_tokens for each pod.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: zhtag }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: zhtag }
  minReplicas: 2
  maxReplicas: 8 # At most the GPUs to be had: a pod that waits for one stalls a rollout.
  metrics:
    - type: Pods
      pods:
        metric: { name: zhtag_queue_tokens }
        target: { type: AverageValue, averageValue: 100k }
  behavior: { scaleDown: { stabilizationWindowSeconds: 600 } }
