import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { corpusPath, ROOT } from '../../fn/testing/paths';
import { readAll, toYaml } from '../../fn/testing/second-reader';

const EXPERIMENT = readFileSync(
  join(ROOT, 'examples', 'quickstart', 'manifests', 'experiment.yaml'),
  'utf8',
);
const PER_NAMESPACE = 20;

/** Experiments that differ in name, metric, image and arguments, with a Namespace for every twenty. */
export function experiments(count) {
  const documents = Array.from({ length: count }, (_, index) => {
    const namespace = `team-${Math.floor(index / PER_NAMESPACE)}`;
    const experiment = EXPERIMENT.replace('name: learning-rate', `name: tune-${index}`)
      .replace('namespace: research', `namespace: ${namespace}`)
      .replace('MetricName: loss', `MetricName: loss-${index}`)
      .replace(/image: .*/, `image: trainer:${index}`)
      .replace('- loss=', `- loss-${index}=`);
    return index % PER_NAMESPACE > 0
      ? [experiment]
      : [experiment, `apiVersion: v1\nkind: Namespace\nmetadata:\n  name: ${namespace}\n`];
  });
  return documents.flat().join('---\n');
}

/** One ConfigMap of Katib's trial templates, which all differ. */
export function templates(count) {
  const entry = (_, index) => {
    const containers = [{ name: 'fit', image: `fit:${index}`, command: ['fit'] }];
    const job = {
      apiVersion: 'batch/v1',
      kind: 'Job',
      spec: { template: { spec: { containers } } },
    };
    return [`fit-${index}.yaml`, toYaml(job)];
  };
  return toYaml({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'templates', labels: { 'katib.kubeflow.org/component': 'trial-templates' } },
    data: Object.fromEntries(Array.from({ length: count }, entry)),
  });
}

export function kubeflow() {
  return `${gunzipSync(readFileSync(corpusPath('kubeflow.yaml.gz')))}---\n${experiments(30)}`;
}

/** A stream's documents as the items of a List or a ResourceList, laid out as kubectl and kpt do. */
export function asBlockList(stream, kind = 'List') {
  const items = stream.split(/^---\n/m).map((text) => `- ${text.replace(/\n(?=.)/g, '\n  ')}`);
  return `apiVersion: ${apiVersionOf(kind)}\nitems:\n${items.join('')}kind: ${kind}\n`;
}

export function asJsonList(stream, kind = 'List') {
  const list = { apiVersion: apiVersionOf(kind), items: readAll(stream), kind };
  return `${JSON.stringify(list, null, 4)}\n`;
}

const apiVersionOf = (kind) => (kind === 'List' ? 'v1' : 'config.kubernetes.io/v1');

/** The other tools only add one label to each Namespace and one annotation to each trial template. */
export const YQ_PROGRAM = [
  '(select(.kind == "Namespace") | .metadata.labels."katib.kubeflow.org/metrics-collector-injection") = "enabled"',
  '(select(.kind == "Experiment") | .spec.trialTemplate.trialSpec.spec.template.metadata.annotations."sidecar.istio.io/nativeSidecar") = "true"',
].join(' | ');

export const KUSTOMIZATION = `resources: [input.yaml]
patches:
  - target: {kind: Namespace}
    patch: '{apiVersion: v1, kind: Namespace, metadata: {name: any, labels: {katib.kubeflow.org/metrics-collector-injection: enabled}}}'
  - target: {kind: Experiment}
    patch: |
      - op: add
        path: /spec/trialTemplate/trialSpec/spec/template/metadata
        value: {annotations: {sidecar.istio.io/nativeSidecar: "true"}}
`;
