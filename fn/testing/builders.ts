/** Small valid objects for tests to vary. */
import * as assert from 'uvu/assert';
import { render } from '../index';
import { objectsIn, toYaml } from './second-reader';

export const COMMAND = ['python', 'train.py', '--lr=${trialParameters.lr}'];

export function podTemplate({ container = {}, pod = {}, podMetadata = undefined } = {}) {
  const trainer = { name: 'trainer', image: 'trainer:1', command: COMMAND, ...container };
  return { metadata: podMetadata, spec: { restartPolicy: 'Never', containers: [trainer], ...pod } };
}

export function job(parts = {}) {
  return {
    apiVersion: 'batch/v1',
    kind: 'Job',
    spec: { template: podTemplate(parts), ...parts.jobSpec },
  };
}

/** `parts` may hold container, pod, podMetadata, jobSpec, template, spec and metadata. */
export function experiment(parts = {}) {
  return {
    apiVersion: 'kubeflow.org/v1beta1',
    kind: 'Experiment',
    metadata: { name: 'tune', namespace: 'team', ...parts.metadata },
    spec: {
      objective: { type: 'minimize', objectiveMetricName: 'loss' },
      algorithm: { algorithmName: 'random' },
      parameters: [
        { name: 'lr', parameterType: 'double', feasibleSpace: { min: '0.01', max: '0.1' } },
      ],
      trialTemplate: {
        primaryContainerName: 'trainer',
        trialParameters: [{ name: 'lr', reference: 'lr' }],
        trialSpec: job(parts),
        ...parts.template,
      },
      ...parts.spec,
    },
  };
}

/** A training operator's job, with a number of replicas for each role. */
export function operatorJob(kind, field, roles, apiVersion = 'kubeflow.org/v1') {
  const specs = Object.entries(roles).map(([role, replicas]) => [
    role,
    { replicas, template: podTemplate({ pod: { restartPolicy: undefined } }) },
  ]);
  return { apiVersion, kind, spec: { [field]: Object.fromEntries(specs) } };
}

export function namespace(name = 'team', labels = undefined) {
  return { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } };
}

export function configMap(name, data, metadata = {}) {
  return {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name, namespace: 'kubeflow', ...metadata },
    data,
  };
}

export function katibConfig(runtime) {
  return configMap('katib-config', { 'katib-config.yaml': toYaml({ runtime }) });
}

export function deployment(name, inNamespace, labels, image = 'app:1') {
  const template = { metadata: { labels }, spec: { containers: [{ name: 'main', image }] } };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, namespace: inNamespace },
    spec: { selector: { matchLabels: labels }, template },
  };
}

export function katibWebhooks(podWebhook = {}) {
  const webhooks = [
    { name: 'defaulter.experiment.katib.kubeflow.org' },
    { name: 'mutator.pod.katib.kubeflow.org', ...podWebhook },
  ];
  return {
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'MutatingWebhookConfiguration',
    metadata: { name: 'katib.kubeflow.org' },
    webhooks,
  };
}

export function configText(spec = {}) {
  return toYaml({
    apiVersion: 'katib-hydrate.dev/v1beta1',
    kind: 'KatibHydrate',
    metadata: { name: 'hydrate' },
    spec,
  });
}

/** What `kubectl get experiments -o yaml` prints of a new cluster. */
export const NOTHING_LIVE = toYaml({ apiVersion: 'v1', kind: 'List', items: [] });

export function run(objects, spec = {}) {
  return render(typeof objects === 'string' ? objects : toYaml(...objects), {
    config: configText(spec),
    keep: NOTHING_LIVE,
  });
}

/** The objects after a render that has to succeed. */
export function hydrated(objects, spec = {}) {
  const { ok, output, findings } = run(objects, spec);
  assert.ok(ok, JSON.stringify(findings.filter(({ severity }) => severity === 'error')));
  return objectsIn(output);
}

export function podOf(object) {
  return object.spec.trialTemplate.trialSpec.spec.template;
}

export function resourceList(items, functionConfig = undefined) {
  return toYaml({
    apiVersion: 'config.kubernetes.io/v1',
    kind: 'ResourceList',
    items,
    functionConfig,
  });
}
