apiVersion: unkind/v1
kind: Scenario
name: webhook-host-gone
summary: a webhook for pods is called at a name that no longer exists
faults:
  - manifest: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingWebhookConfiguration
      metadata: {name: injector}
      webhooks:
        - name: inject.mesh.example.test
          admissionReviewVersions: [v1]
          sideEffects: None
          timeoutSeconds: 2
          clientConfig: {url: "https://injector.example.test:8443/inject"}
          rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]
symptoms:
  - command: {run: kubectl run web --image unkind.test/busybox:1 --dry-run=server, fails: true, output: 'failed calling webhook'}
findings: [{id: webhook-unreachable}]
