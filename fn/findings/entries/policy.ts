import type { Catalogue } from '../entry';

/** The admission policy, and Katib's own collector without it. */
export const POLICY_ENTRIES = {
  'own-collector-hangs': {
    severity: 'warning',
    message:
      "Katib's own collector will wait forever for the proxy, in each trial in the mesh that is not hydrated",
    remedy:
      'Set admissionPolicy to v1, or set collector.waitAllProcesses to false at the price of losing trials that are stopped early, or set it to true to decline both.',
    why: "Experiments from Katib's SDKs and its UI never pass through a render. Release 0.3 wrote waitAllProcesses: false unasked, so sweeps that it hydrated in other repos may need one of the two cures as well.",
  },
  'policy-not-counted': {
    severity: 'warning',
    message: 'Templates are hydrated as if this policy were not there, because {flaw}',
    remedy: 'Put back what katib-hydrate policy prints.',
    why: 'An Experiment stays as it is written only where the policy is sure to fix its pods. A name prefix from kustomize breaks the binding, whose policyName it does not follow.',
  },
  'policy-edited': {
    severity: 'error',
    message: 'A render added this object, and it was edited since',
    remedy:
      'Undo the edit, or take off the annotation policy.katib-hydrate.dev/added-by to make the two objects yours.',
    why: 'The render would replace or remove the object, and the edit would be lost. With --force it does so.',
  },
  'policy-report-blocked': {
    severity: 'warning',
    message: 'Under the policy, trials in {namespace} cannot report, because {reason}',
    remedy:
      'Give the policy the other collector.route, or add the database manager to the hosts of the Sidecar.',
    why: "By default a report goes through the pod's proxy, as under stock Katib. With collector.route: direct it passes the proxy by, in plain text. A render mends the templates that it sees, and this is about all the others.",
  },
} as const satisfies Catalogue;
