/** Katib's own examples, hydrated, before a real API server. */
import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import * as assert from 'uvu/assert';
import { trialOf } from '../models/katib';
import { mutatePod } from '../models/webhook';
import { corpusPath } from '../../fn/testing/paths';
import { hydrate } from '../player/run';
import { forEach } from '../player/scenario';
import { readAll } from '../../fn/testing/second-reader';

const NAMESPACE = 'default';
const EXAMPLE_COUNT = 33;
const CONFIGS = [
  ['wrap', 'container'],
  ['native', 'native'],
  ['wrap', 'native'],
  ['native', 'container'],
  ['wrap', 'webhook'],
  ['native', 'webhook'],
  ['ambient', 'native'],
  ['disabled', 'container'],
].map(([istio, collector]) => ({
  istio: { mode: istio, overrideOptOut: true },
  collector: { mode: collector },
}));
const STRICT_DRY_RUN = '?dryRun=All&fieldValidation=Strict';

const read = (...names) => readAll(readFileSync(corpusPath(...names), 'utf8'));
const titleOf = ({ istio, collector }) => ` istio ${istio.mode}, collector ${collector.mode}`;

/** Each example's Experiment under a name of its own, and the ConfigMap that one of them points to. */
function examples() {
  const files = readdirSync(corpusPath('katib-examples'));
  assert.is(files.length, EXAMPLE_COUNT);
  const experiments = files.map((file, index) => {
    const experiment = read('katib-examples', file).find(({ kind }) => kind === 'Experiment');
    experiment.metadata.name = `${experiment.metadata.name.slice(0, 30)}-${index}`;
    return experiment;
  });
  const templates = read('katib-install.yaml').find(
    ({ metadata }) => metadata.name === 'trial-templates',
  );
  return [templates, ...experiments];
}

function trialsOf(objects) {
  const configMaps = objects.filter(({ kind }) => kind === 'ConfigMap');
  const experiments = objects.filter(({ kind }) => kind === 'Experiment');
  return experiments.map((experiment) => ({
    experiment,
    trial: trialOf(experiment, { name: experiment.metadata.name, configMaps }),
  }));
}

export function podTemplatesIn(value, path = '') {
  if (typeof value !== 'object' || value === null) return [];
  if (Array.isArray(value.spec?.containers)) return [[path, value]];
  return Object.entries(value).flatMap(([key, child]) => podTemplatesIn(child, `${path}/${key}`));
}

function afterWebhook(path, template, trial, experiment) {
  // What the operator would add, for the kinds that have one.
  const labels = {
    ...template.metadata?.labels,
    ...(!path.includes('/Worker/') && trial.spec.primaryPodLabels),
  };
  const entrypoints = Object.fromEntries(
    template.spec.containers.map(({ image }) => [image, { entrypoint: ['train'] }]),
  );
  return mutatePod({ ...template, metadata: { ...template.metadata, labels } }, trial, {
    experiment,
    entrypoints,
  });
}

/** The API server's complaint, or nothing, for each Job and each pod of the examples' trials. */
async function verdicts(node, objects) {
  const found = new Map();
  const judge = async (key, group, plural, object) => {
    const metadata = { ...object.metadata, name: 'dry-run', namespace: NAMESPACE };
    const path = `/${group}/namespaces/${NAMESPACE}/${plural}${STRICT_DRY_RUN}`;
    const { ok, body } = await node.request('POST', path, { ...object, metadata });
    found.set(key, ok ? undefined : JSON.parse(body).message);
  };
  const judgePod = (key, pod) =>
    judge(key, 'api/v1', 'pods', { apiVersion: 'v1', kind: 'Pod', ...pod });
  for (const { experiment, trial } of trialsOf(objects)) {
    const { name } = trial.metadata;
    const { runSpec, primaryContainerName } = trial.spec;
    if (runSpec.kind === 'Job') await judge(name, 'apis/batch/v1', 'jobs', runSpec);
    for (const [path, template] of podTemplatesIn(runSpec)) {
      await judgePod(name + path, template);
      if (template.spec.containers.some((container) => container.name === primaryContainerName))
        await judgePod(
          `${name}${path} after the webhook`,
          afterWebhook(path, template, trial, experiment),
        );
    }
  }
  return found;
}

function trainerCrd() {
  const documents = gunzipSync(readFileSync(corpusPath('kubeflow.yaml.gz')))
    .toString()
    .split(/^---\n/m);
  return documents.find(
    (text) =>
      /^kind: CustomResourceDefinition$/m.test(text) &&
      /^ {2}name: trainjobs\.trainer\.kubeflow\.org$/m.test(text),
  );
}

let stockVerdicts;

export const validation = {
  ...forEach(CONFIGS, (config) => ({
    async [`${titleOf(config)}: each pod passes strict validation, unless it failed before`](node) {
      const before = await (stockVerdicts ??= verdicts(node, examples()));
      const after = await verdicts(node, hydrate(examples(), config));
      assert.equal([...after.keys()].sort(), [...before.keys()].sort());
      const validBefore = [...before.keys()].filter((key) => !before.get(key));
      assert.ok(
        validBefore.length > 2 * EXAMPLE_COUNT,
        `only ${validBefore.length} were valid to begin with`,
      );
      assert.equal(
        validBefore.filter((key) => after.get(key)).map((key) => `${key}: ${after.get(key)}`),
        [],
      );
    },
  })),

  async "the hydrated TrainJob fits Trainer's CRD"(node) {
    await node.kubectl(['apply', '--server-side', '--force-conflicts', '-f', '-'], trainerCrd());
    await node.kubectl(['wait', '--for=condition=Established', 'crd', '--all', '--timeout=120s']);
    const path = `/apis/trainer.kubeflow.org/v1alpha1/namespaces/${NAMESPACE}/trainjobs${STRICT_DRY_RUN}`;
    const submit = (job) =>
      node.api('POST', path, { ...job, metadata: { ...job.metadata, namespace: NAMESPACE } });
    for (const config of CONFIGS) {
      const [{ trial }] = trialsOf(
        hydrate(read('katib-examples', 'kubeflow-trainer_trainjob-pytorch.yaml'), config),
      );
      const { spec } = await submit(trial.spec.runSpec);
      assert.match(JSON.stringify(spec.runtimePatches), 'istio.io/', titleOf(config));
    }
  },
};
