/** The printed policy before a real API server, in dry runs. */
import { deepStrictEqual } from 'node:assert';
import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import * as assert from 'uvu/assert';
import { preview } from '../../fn/index';
import { experiment } from '../../fn/testing/builders';
import { collector } from '../../fn/testing/finding-cases/parts';
import { corpusPath } from '../../fn/testing/paths';
import { readAll, toYaml } from '../../fn/testing/second-reader';
import { injectProxy } from '../models/istio';
import { trialOf } from '../models/katib';
import { mutatePod } from '../models/webhook';
import { CHANGED } from '../player/policies';
import { KATIB_LABEL } from '../player/run';
import { CLASSIC, LOCKED_DOWN } from '../player/scenario';
import { namespace } from '../player/services';
import { podTemplatesIn } from './validation';

const RESTRICTED = { 'pod-security.kubernetes.io/enforce': 'restricted' };

/** Two namespaces that differ only in whether the policy is bound, and a dry run in each. */
async function twins({ cluster, policies }, name, { labels = {}, config = {} } = {}) {
  const policy = await policies.withConfig(config);
  const namespaces = [
    namespace(`${name}-bound`, { ...KATIB_LABEL, ...policy.labels, ...labels }),
    namespace(`${name}-free`, KATIB_LABEL),
  ];
  await cluster.apply(...namespaces);
  const [bound, free] = namespaces.map(({ metadata: { name: home } }) => async (template) => {
    const metadata = { ...template.metadata, name: 'dry-run', namespace: home };
    // The token's volume has a random name, and a pod's own account is not there.
    const account = { serviceAccountName: 'default', serviceAccount: undefined };
    const spec = { ...template.spec, ...account, automountServiceAccountToken: false };
    const path = `/api/v1/namespaces/${home}/pods?dryRun=All`;
    const { ok, body } = await cluster.request('POST', path, { metadata, spec });
    const answer = JSON.parse(body);
    if (!ok) return { refusal: answer.message.replaceAll(home, '') };
    return { annotations: answer.metadata.annotations, spec: answer.spec };
  });
  for (const { metadata } of namespaces)
    await cluster.apply({
      apiVersion: 'v1',
      kind: 'ServiceAccount',
      metadata: { name: 'default', namespace: metadata.name },
    });
  return { text: policy.text, bound, free };
}

/** The first trial's pod as Katib's webhook leaves it, after Istio's injector if it is `meshed`. */
function webhookPod(object, { meshed = false, ...options } = {}) {
  const trial = trialOf(object, {
    name: `${object.metadata.name}-preview`,
    assignments: { lr: '0.01' },
  });
  const { metadata = {}, spec } = trial.spec.runSpec.spec.template;
  const pod = { metadata: { ...metadata, namespace: 'team' }, spec };
  const injection = { 'istio-injection': meshed ? 'enabled' : 'disabled' };
  return mutatePod(injectProxy(pod, injection, 'proxy:1'), trial, {
    experiment: object,
    ...options,
  });
}

const FIXED = { command: ['train'], env: [{ name: 'LR', value: '${trialParameters.lr}' }] };
const sourceOf = (parts = {}) =>
  experiment({ ...parts, container: { ...FIXED, ...parts.container } });

const PREVIEWED = {
  StdOut: [{}],
  File: [{ spec: collector('File', { fileSystemPath: { kind: 'File', path: "/it's a/$log" } }) }],
  TensorFlowEvent: [{ spec: collector('TensorFlowEvent') }],
  'bash, under OnFailure': [
    { container: { command: ['bash', '-c', 'a && b'] }, pod: { restartPolicy: 'OnFailure' } },
  ],
  'an init container, and a message path': [
    {
      pod: { initContainers: [{ name: 'a', image: 'a:1' }] },
      container: { terminationMessagePath: '/why' },
    },
  ],
  'a pod that must not be root': [{ pod: { securityContext: { runAsNonRoot: true } } }],
  'a restricted namespace': [LOCKED_DOWN, RESTRICTED],
  'a restricted namespace, with the profile on the container and the user in the image': [
    {
      container: {
        securityContext: {
          ...LOCKED_DOWN.container.securityContext,
          runAsUser: undefined,
          seccompProfile: { type: 'RuntimeDefault' },
        },
      },
    },
    RESTRICTED,
  ],
  'a volume that has our name': [{ pod: { volumes: [{ name: 'katib-hydrate', emptyDir: {} }] } }],
};

function corpusTemplates() {
  const files = readdirSync(corpusPath('katib-examples')).map((name) =>
    readFileSync(corpusPath('katib-examples', name), 'utf8'),
  );
  const kubeflow = gunzipSync(readFileSync(corpusPath('kubeflow.yaml.gz'))).toString();
  return [kubeflow, readFileSync(corpusPath('katib-install.yaml'), 'utf8'), ...files]
    .flatMap((text) => readAll(text))
    .flatMap((object) => podTemplatesIn(object, `${object?.kind} ${object?.metadata.name}`));
}

const namesOf = (containers = []) => containers.map(({ name }) => name);

export const policyChecks = (player) => ({
  async 'every pod template of the corpus is admitted as it is without the policy'() {
    const { bound, free } = await twins(player, 'corpus');
    let admitted = 0;
    const templates = corpusTemplates();
    for (const [place, template] of templates) {
      const without = await free(template);
      deepStrictEqual(await bound(template), without, place);
      if (!without.refusal) admitted++;
    }
    console.log(`     ${admitted} of ${templates.length} are admitted either way`);
    assert.ok(admitted > 100);
  },

  async 'preview shows the pod that the API server makes'() {
    for (const [index, [title, [parts, labels]]] of Object.entries(PREVIEWED).entries()) {
      const { text, bound, free } = await twins(player, `preview-${index}`, { labels });
      const object = sourceOf(parts);
      const input = toYaml(namespace('team', labels), object);
      const [job] = readAll(preview(input, { context: text }).output);
      const shown = job.spec.template;
      const pod = webhookPod(object);
      pod.spec.containers[0].env = shown.spec.containers[0].env;
      const made = await bound(pod);
      assert.not.ok(made.refusal, `${title}: ${made.refusal}`);
      assert.is(Boolean(made.annotations?.[CHANGED]), !title.includes('our name'), title);
      deepStrictEqual(await free(shown), made, title);
    }
  },

  async 'a pod that the policy has changed is not changed again'() {
    const { bound } = await twins(player, 'again');
    const pod = webhookPod(sourceOf({ podMetadata: CLASSIC }), { meshed: true });
    const once = await bound(pod);
    assert.is(once.annotations[CHANGED], 'collector,proxy');
    assert.equal(namesOf(once.spec.containers), ['trainer']);
    assert.equal(namesOf(once.spec.initContainers), [
      'istio-init',
      'istio-proxy',
      'metrics-logger-and-collector',
    ]);
    const metadata = { ...pod.metadata, annotations: once.annotations };
    deepStrictEqual(await bound({ metadata, spec: once.spec }), once);
  },

  async 'another build of the collector is left alone, unless it is named, and a name is only text'() {
    const image = `own/it's"\\$\{collector}:1`;
    const pod = webhookPod(sourceOf(), { images: { StdOut: image } });
    const usual = await twins(player, 'unknown');
    deepStrictEqual(await usual.bound(pod), await usual.free(pod));
    const told = await twins(player, 'named', {
      config: { collector: { images: { StdOut: image } } },
    });
    assert.is((await told.bound(pod)).annotations[CHANGED], 'collector');
  },

  async 'a direct route adds to the ports that already pass the proxy by'() {
    const { bound } = await twins(player, 'direct', { config: { collector: { route: 'direct' } } });
    const key = 'traffic.sidecar.istio.io/excludeOutboundPorts';
    const pod = webhookPod(sourceOf({ podMetadata: { annotations: { [key]: '5432' } } }), {
      meshed: true,
    });
    const { annotations, spec } = await bound(pod);
    assert.equal(
      [annotations[key], spec.initContainers[0].args.slice(-2)],
      ['5432,6789', ['-o', '5432,6789']],
    );
    // Istio's CNI plugin has no such init container.
    pod.spec.initContainers.shift();
    assert.is((await bound(pod)).annotations[key], '5432,6789');
  },

  async 'a pod that it cannot make sense of is admitted as it is'() {
    const { bound, free } = await twins(player, 'odd');
    const pod = webhookPod(sourceOf({ podMetadata: CLASSIC }), { meshed: true });
    delete pod.spec.containers.at(-1).volumeMounts;
    deepStrictEqual(await bound(pod), await free(pod));
  },
});
