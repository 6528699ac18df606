# One pod for each shard. Needs Kubernetes 1.29 or later. Start it with `kubectl create -f`.
apiVersion: batch/v1
kind: Job
metadata:
  generateName: avril-test-
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  # A failed shard fails the Job, is not run again, and lets the others finish.
  backoffLimitPerIndex: 0
  activeDeadlineSeconds: 1800
  ttlSecondsAfterFinished: 86400
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      containers:
        - name: test
          # The avril image with your project copied to /project.
          image: my-project-tests:1.0.0
          # Indexes count from 0 and shards from 1. With exec, SIGTERM reaches avril.
          command:
            - sh
            - -c
            - exec avril test --shard=$((JOB_COMPLETION_INDEX + 1))/4 --parallel --forbid-only
          resources:
            # --parallel starts one job for each CPU of the limit.
            limits:
              cpu: "2"
              memory: 2Gi
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
            seccompProfile:
              type: RuntimeDefault
          volumeMounts:
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: tmp
          emptyDir: {}
