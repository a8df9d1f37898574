import * as assert from 'uvu/assert';
import { render, revert } from '../index';
import {
  configMap,
  configText,
  deployment,
  experiment,
  operatorJob,
  run,
} from '../testing/builders';
import { assertLaws } from '../testing/laws';
import { objectsIn, readAll, toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';

const test = suite('the kinds that Katib watches');

const runtime = {
  suggestions: [{ algorithmName: 'random', image: 'random:1' }],
  metricsCollectors: [{ kind: 'StdOut', image: 'collector:1' }],
};
const listing = (trialResources) =>
  configMap('katib-config', {
    'katib-config.yaml': toYaml({ init: { controller: { trialResources } }, runtime }),
  });
const ROLE = {
  apiVersion: 'rbac.authorization.k8s.io/v1',
  kind: 'ClusterRole',
  metadata: { name: 'katib-controller' },
  rules: [{ apiGroups: ['batch'], resources: ['jobs'], verbs: ['*'] }],
};
const CONTROLLER = deployment('katib-controller', 'kubeflow', {
  'katib.kubeflow.org/component': 'controller',
});
const INSTALL = [listing(['Job.v1.batch']), ROLE, CONTROLLER];
const sweepOf = (kind, field, name = kind.toLowerCase()) =>
  experiment({
    metadata: { name },
    template: { trialSpec: operatorJob(kind, field, { Worker: 1 }) },
  });
const JAX = sweepOf('JAXJob', 'jaxReplicaSpecs');
const JAX_ENTRY = 'JAXJob.v1.kubeflow.org';

function stateOf(text) {
  const of = (wanted) => objectsIn(text).find(({ kind }) => kind === wanted);
  return {
    listed: readAll(of('ConfigMap').data['katib-config.yaml'])[0].init.controller.trialResources,
    granted: of('ClusterRole').rules.slice(1),
    restart: of('Deployment').spec.template.metadata.annotations,
  };
}
const WATCHING_JAX = {
  listed: ['Job.v1.batch', JAX_ENTRY],
  granted: [
    {
      apiGroups: ['kubeflow.org'],
      resources: ['jaxjobs'],
      verbs: ['get', 'list', 'watch', 'create', 'delete'],
    },
  ],
  restart: { 'katib-hydrate.dev/watches': JAX_ENTRY },
};
const AS_SHIPPED = { listed: ['Job.v1.batch'], granted: [], restart: undefined };
const unwatchedIn = ({ findings }) =>
  findings.filter(({ code }) => code === 'kind-not-watched').map(({ severity }) => severity);

test('a kind that katib-config lacks is listed and granted once, and the controller restarts', () => {
  const objects = [...INSTALL, JAX, sweepOf('JAXJob', 'jaxReplicaSpecs', 'second')];
  assert.equal(stateOf(assertLaws(toYaml(...objects), configText(), []).output), WATCHING_JAX);
  assert.equal(unwatchedIn(run(objects)), []);
});

test("Katib's webhook finds a Tekton pod's Trial only through its TaskRun", () => {
  const trialSpec = { apiVersion: 'tekton.dev/v1', kind: 'PipelineRun', spec: {} };
  const [{ resources }] = stateOf(
    run([...INSTALL, experiment({ template: { trialSpec } })]).output,
  ).granted;
  assert.equal(resources, ['pipelineruns', 'taskruns']);
});

test('where katib-config lists none, Jobs stay watched', () => {
  assert.equal(stateOf(run([listing(undefined), ROLE, CONTROLLER, JAX]).output), WATCHING_JAX);
});

test('kinds that are watched change nothing', () => {
  assert.equal(stateOf(run([...INSTALL, experiment()]).output), AS_SHIPPED);
});

test('an Experiment that cannot be undone still keeps its kind watched', () => {
  const annotations = { 'katib-hydrate.dev/set': 'undoRecord=false' };
  const marked = run([...INSTALL, { ...JAX, metadata: { ...JAX.metadata, annotations } }]).output;
  assert.equal(stateOf(run(marked).output), WATCHING_JAX);
});

test('it is an error unless katib-config, the role and the controller can all be edited, or the Experiment is live', () => {
  assert.equal(unwatchedIn(run([INSTALL[0], CONTROLLER, JAX])), ['error']);
  assert.equal(unwatchedIn(run([INSTALL[0], ROLE, JAX])), ['error']);
  const context = toYaml(...INSTALL);
  assert.equal(unwatchedIn(render(toYaml(JAX), { context })), ['error']);
  assert.equal(unwatchedIn(render(run([JAX]).output, { context })), ['warning']);
});

test('no rights are granted to a kind that we do not know', () => {
  assert.equal(unwatchedIn(run([...INSTALL, sweepOf('OtherJob', 'specs')])), ['error']);
});

const LISTED = listing(['Job.v1.batch', JAX_ENTRY]);
const granting = (verbs, resources = ['jaxjobs'], name = 'katib-controller') => ({
  ...ROLE,
  metadata: { name },
  rules: [{ apiGroups: ['kubeflow.org'], resources, verbs }],
});
const READER = granting(['get', 'list', 'watch']);
const beside = (...context) => render(toYaml(JAX), { context: toYaml(...context) });

test('a listed kind gets the rights that the role lacks, with no restart, while it is live', () => {
  const { output } = assertLaws(toYaml(LISTED, READER, CONTROLLER, JAX), configText(), []);
  const granted = { ...WATCHING_JAX, restart: undefined };
  assert.equal(stateOf(output), granted);
  assert.equal(stateOf(revert(output, { keep: output }).output), granted);
  assert.equal(unwatchedIn(run([READER, JAX])), []);
});

test('where the role cannot be edited, the error names what it lacks', () => {
  const result = beside(LISTED, READER);
  assert.equal(unwatchedIn(result), ['error']);
  assert.match(result.findings[0].message, 'may not create, delete jaxjobs in kubeflow.org');
  assert.equal(unwatchedIn(beside(READER)), ['warning']);
  assert.equal(unwatchedIn(beside(LISTED, granting(['*'], ['tfjobs']))), ['error']);
  assert.equal(unwatchedIn(beside(LISTED, granting(['*'], ['*']))), []);
});

test('other roles that are bound to the controller count, and rules that are not shown may', () => {
  const binding = (account) => ({
    apiVersion: ROLE.apiVersion,
    kind: 'ClusterRoleBinding',
    metadata: { name: 'more' },
    roleRef: { kind: 'ClusterRole', name: 'more' },
    subjects: [{ kind: 'ServiceAccount', name: account, namespace: 'kubeflow' }],
  });
  const more = (...verbs) => granting(verbs, ['jaxjobs'], 'more');
  const under = (...objects) => unwatchedIn(beside(LISTED, READER, ...objects));
  assert.equal(under(binding('katib-controller'), more('create', 'delete')), []);
  assert.equal(under(binding('katib-controller'), more('create')), ['error']);
  assert.equal(under(binding('other'), more('create', 'delete')), ['error']);
  assert.equal(under(binding('katib-controller')), []);
  assert.equal(unwatchedIn(beside(LISTED, { ...READER, aggregationRule: {} })), []);
  assert.equal(unwatchedIn(beside(LISTED)), []);
});

test('revert leaves the kind watched for as long as its Experiment is live', () => {
  const { output } = run([...INSTALL, JAX]);
  assert.equal(stateOf(revert(output, { keep: output }).output), WATCHING_JAX);
  assert.equal(stateOf(revert(output).output), AS_SHIPPED);
});

test.run();
