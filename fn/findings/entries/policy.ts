import type { Catalogue } from '../entry';

/** The admission policy, and Katib's own collector without it. */
export const POLICY_ENTRIES = {
  'own-collector-hangs': {
    severity: 'warning',
    message:
      "Trials in the mesh that are not hydrated will never end, because Katib's own collector waits forever for Istio's proxy",
    remedy:
      'Set admissionPolicy to v1, or set collector.waitAllProcesses to false, which can lose the metrics of trials that are stopped early. To leave Katib as it is, set it to true.',
    why: "Experiments from Katib's SDKs and its UI never pass through a render. Release 0.3 wrote waitAllProcesses: false by default, so Experiments that it hydrated in other repositories may depend on one of these two fixes too.",
  },
  'policy-not-counted': {
    severity: 'warning',
    message: 'Templates are hydrated as if this admission policy were not there, because {flaw}',
    remedy: 'Replace the policy and its binding with what `katib-hydrate policy` prints.',
    why: "An Experiment is left as you wrote it only if the policy is sure to fix its pods. A namePrefix in kustomize breaks the binding, because kustomize does not update the binding's policyName.",
  },
  'policy-edited': {
    severity: 'error',
    message:
      'katib-hydrate added this object, and it has been edited since. This run would lose the edit',
    remedy:
      'Undo the edit, or remove the annotation policy.katib-hydrate.dev/added-by from the policy and its binding, and maintain them yourself.',
    why: 'A render replaces or removes the objects that an earlier render added. With --force it does so even if they were edited.',
  },
  'policy-report-blocked': {
    severity: 'warning',
    message:
      'Under the admission policy, trials in {namespace} cannot send their metrics to Katib, because {reason}',
    remedy:
      "Give the policy the other collector.route (mesh or direct), or add Katib's database manager to the hosts of the Sidecar.",
    why: "By default the metrics go through the pod's proxy, as they do without katib-hydrate. With collector.route: direct they bypass the proxy, in plain text. A render fixes the templates in its input, so this finding is about all other trials.",
  },
} as const satisfies Catalogue;
