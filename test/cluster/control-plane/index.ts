/** What Katib, Istio and the operators do in a cluster, done by this process from the models. */
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { injectProxy, routeOf } from '../../models/istio';
import { isTrue, ref } from '../../player/cluster';
import { KATIB_LABEL } from '../../player/run';
import { namespace } from '../../player/services';
import { until } from '../../player/waiting';
import { loadStandIns, PROXY_IMAGE } from '../images';
import { NODE_ADDRESS } from '../node';
import { Katib } from './katib';
import { admitQueuedJobs, injectLinkerd, KUEUE_API } from './neighbours';
import { Reconciler, serviceOfThisProcess } from './objects';
import { reconcileOperatorJobs, reconcileTrainJobs } from './operators';
import { reconcilePipelines } from './pipelines';

const PORTS = { webhooks: 8443, istiod: 15012, dbManager: 6789, earlyStopping: 6788 };
const KINDS = {
  'kubeflow.org/v1beta1': ['Experiment', 'Trial'],
  'kubeflow.org/v1': ['TFJob', 'PyTorchJob'],
  'trainer.kubeflow.org/v1alpha1': ['TrainJob', 'TrainingRuntime'],
  'argoproj.io/v1alpha1': ['Workflow'],
  'tekton.dev/v1': ['PipelineRun'],
  'networking.istio.io/v1': ['Sidecar'],
  'security.istio.io/v1': ['PeerAuthentication'],
  [KUEUE_API]: ['ResourceFlavor', 'ClusterQueue', 'LocalQueue'],
};

function crd(apiVersion, kind) {
  const [[group, name], plural] = [apiVersion.split('/'), `${kind.toLowerCase()}s`];
  const openAPIV3Schema = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
  const version = { name, served: true, storage: true, schema: { openAPIV3Schema } };
  const versions = [{ ...version, subresources: { status: {} } }];
  return {
    ...ref('apiextensions.k8s.io/v1', 'CustomResourceDefinition', undefined, `${plural}.${group}`),
    spec: { group, scope: 'Namespaced', names: { kind, plural }, versions },
  };
}

/** The other end of stand-ins/rpc.py. An answer of `undefined` resets the connection. */
function answerCalls(node, port, answer) {
  return node.listen(port, (socket) => {
    // A killed pod resets its connections, which is no fault of the test.
    socket.on('error', () => undefined);
    const lines = createInterface({ input: socket }).on('error', () => undefined);
    socket.allowHalfOpen = true;
    lines.once('line', async (line) => {
      const reply = line.startsWith('{') ? await answer(JSON.parse(line)) : undefined;
      if (reply === undefined) socket.resetAndDestroy();
      else socket.end(`${reply}\n`);
    });
  });
}

/** Pod webhooks, called in the order given. They borrow the API server's certificate. */
async function serveWebhooks(node, webhooks) {
  const [cert, key] = ['crt', 'key'].map((end) =>
    readFileSync(join(node.folder, 'pki', `apiserver.${end}`)),
  );
  const server = createServer({ cert, key }, async (incoming, outgoing) => {
    const { apiVersion, kind, request } = await json(incoming);
    let response;
    try {
      const pod = await webhooks[incoming.url.split(/[/?]/)[1]].mutate(request.object);
      const patch = ['metadata', 'spec'].map((part) => ({
        op: 'add',
        path: `/${part}`,
        value: pod[part],
      }));
      const encoded = Buffer.from(JSON.stringify(patch)).toString('base64');
      response = { allowed: true, patchType: 'JSONPatch', patch: encoded };
    } catch ({ message }) {
      response = { allowed: false, status: { message } };
    }
    outgoing.end(JSON.stringify({ apiVersion, kind, response: { uid: request.uid, ...response } }));
  });
  await node.listen(PORTS.webhooks, (socket) => server.emit('connection', socket));
  await node.apply({
    ...ref(
      'admissionregistration.k8s.io/v1',
      'MutatingWebhookConfiguration',
      undefined,
      'stand-ins',
    ),
    webhooks: Object.entries<object>(webhooks).map(([name, { matchLabels }]) => ({
      name: `${name}.stand-ins.test`,
      admissionReviewVersions: ['v1'],
      sideEffects: 'None',
      timeoutSeconds: 30,
      namespaceSelector: { matchLabels },
      rules: [
        { apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] },
      ],
      clientConfig: {
        url: `https://${NODE_ADDRESS}:${PORTS.webhooks}/${name}`,
        caBundle: cert.toString('base64'),
      },
    })),
  });
}

async function answerProxy(node, question) {
  const inNamespace = async (apiVersion, kind) =>
    (await node.get(ref(apiVersion, kind, question.namespace))).items;
  if (!question.address) {
    const policies = await inNamespace('security.istio.io/v1', 'PeerAuthentication');
    return policies.some(({ spec }) => spec.mtls.mode === 'STRICT') ? 'strict' : 'permissive';
  }
  const [sidecar] = await inNamespace('networking.istio.io/v1', 'Sidecar');
  const [services, pods] = ['Service', 'Pod'].map((kind) => node.watched('v1', kind));
  return routeOf(question, { services, pods, sidecar });
}

/** `hasPodWebhook: false` leaves Katib's out, for a test that brings Katib's own configuration. */
export async function startControlPlane(node, { hasPodWebhook = true } = {}) {
  const crds = Object.entries(KINDS).flatMap(([version, kinds]) =>
    kinds.map((kind) => crd(version, kind)),
  );
  const { katibNamespace } = node;
  await node.apply(...crds, namespace(katibNamespace));
  await node.apply(...serviceOfThisProcess(katibNamespace, 'katib-db-manager', PORTS.dbManager));
  await loadStandIns(node);
  for (const each of crds)
    await until(each.metadata.name, async () => isTrue(await node.get(each), 'Established'));

  const reconciler = new Reconciler(node);
  const katib = new Katib(reconciler, PORTS.earlyStopping);
  for (const kind of ['Service', 'Pod']) node.watched('v1', kind);
  await answerCalls(node, PORTS.istiod, (question) => answerProxy(node, question));
  await answerCalls(node, PORTS.dbManager, (report) => katib.store(report));
  await answerCalls(node, PORTS.earlyStopping, ({ trial }) => katib.stopEarly(trial));
  const injection = { 'istio-injection': 'enabled' };
  await serveWebhooks(node, {
    istio: { matchLabels: injection, mutate: (pod) => injectProxy(pod, injection, PROXY_IMAGE) },
    linkerd: { matchLabels: { 'stand-in': 'linkerd' }, mutate: injectLinkerd },
    ...(hasPodWebhook && {
      katib: { matchLabels: KATIB_LABEL, mutate: (pod) => katib.mutate(pod) },
    }),
  });
  const probe = {
    ...ref('v1', 'Pod', 'injected', 'probe'),
    spec: { containers: [{ name: 'a', image: 'a' }] },
  };
  await node.apply(namespace('injected', injection));
  await until('the webhooks to take effect', async () => {
    const { body } = await node.request(
      'POST',
      '/api/v1/namespaces/injected/pods?dryRun=All',
      probe,
    );
    return body.includes('istio-proxy');
  });

  void (async () => {
    for (; node.isConnected; await sleep(100)) {
      katib.reconcile();
      reconcileOperatorJobs(reconciler);
      reconcileTrainJobs(reconciler);
      reconcilePipelines(reconciler);
      admitQueuedJobs(reconciler);
    }
  })();
}
