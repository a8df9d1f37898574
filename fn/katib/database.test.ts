import * as assert from 'uvu/assert';
import { render } from '../index';
import { configText, deployment, experiment, katibConfig, namespace } from '../testing/builders';
import { objectsIn, toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';

const test = suite('where Katib is');

const labelsOf = (component) => ({ 'katib.kubeflow.org/component': component });
const OWN_NAMESPACE = { valueFrom: { fieldRef: { fieldPath: 'metadata.namespace' } } };

function controller(inNamespace, variables = { KATIB_CORE_NAMESPACE: OWN_NAMESPACE }) {
  const object = deployment('katib-controller', inNamespace, labelsOf('controller'));
  object.spec.template.spec.containers[0].env = Object.entries(variables).map(([name, value]) => ({
    name,
    ...(typeof value === 'string' ? { value } : value),
  }));
  return object;
}

const service = (name, inNamespace, ...ports) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name, namespace: inNamespace },
  spec: { selector: labelsOf('db-manager'), ports },
});

function settingsIn(inNamespace, annotations = undefined) {
  const object = katibConfig({ suggestions: [{ algorithmName: 'random', image: 'a' }] });
  return { ...object, metadata: { ...object.metadata, namespace: inNamespace, annotations } };
}

function reportOf(objects, options = {}) {
  const { output, findings } = render(toYaml(experiment(), ...objects), options);
  const { trialSpec } = objectsIn(output).find(({ kind }) => kind === 'Experiment').spec
    .trialTemplate;
  const { metadata, spec } = trialSpec.spec.template;
  return {
    address: /-s-db=([^"]+)/.exec(JSON.stringify(spec))[1],
    bypassed: metadata.annotations['traffic.sidecar.istio.io/excludeOutboundPorts'],
    isAssumed: findings.some(({ message }) => message.includes('the database manager at')),
  };
}

const SHOWN = {
  'its controller': [[controller('lab')], 'katib-db-manager.lab:6789'],
  'its database manager': [
    [deployment('manager', 'lab', labelsOf('db-manager'))],
    'katib-db-manager.lab:6789',
  ],
  'its config': [[settingsIn('lab')], 'katib-db-manager.lab:6789'],
  'a renamed Service': [
    [service('a-db', 'lab', { name: 'stats', port: 80 }, { name: 'api', port: 7000 })],
    'a-db.lab:7000',
  ],
  "the Service beside the controller, and not another's": [
    [service('old', 'attic', { port: 1 }), controller('lab'), service('new', 'lab', { port: 2 })],
    'new.lab:2',
  ],
  "the controller's variables, before all else": [
    [
      service('katib-db-manager', 'lab', { port: 6789 }),
      controller('lab', {
        KATIB_CORE_NAMESPACE: 'lab',
        KATIB_DB_MANAGER_SERVICE_NAMESPACE: 'store',
        KATIB_DB_MANAGER_SERVICE_IP: 'scores',
        KATIB_DB_MANAGER_SERVICE_PORT: '7001',
      }),
    ],
    'scores.store:7001',
  ],
  'a host without a namespace': [
    [
      controller('lab', {
        KATIB_DB_MANAGER_SERVICE_NAMESPACE: '',
        KATIB_DB_MANAGER_SERVICE_IP: '10.0.0.7',
      }),
    ],
    '10.0.0.7:6789',
  ],
  'a variable that is expanded at run time': [
    [controller('lab', { KATIB_DB_MANAGER_SERVICE_NAMESPACE: '$(POD_NAMESPACE)' })],
    'katib-db-manager.lab:6789',
  ],
  'the usual place': [[controller('kubeflow')], 'katib-db-manager.kubeflow:6789'],
};

for (const [name, [objects, address]] of Object.entries(SHOWN)) {
  test(`reports follow ${name}, in the input or the context`, () => {
    const expected = { address, bypassed: address.split(':')[1], isAssumed: false };
    assert.equal(reportOf(objects), expected);
    assert.equal(reportOf([], { context: toYaml(...objects) }), expected);
  });
}

test('the setting beats the input, even where it is the usual address', () => {
  const dbManager = 'katib-db-manager.kubeflow:6789';
  assert.equal(
    reportOf([controller('lab')], { config: configText({ collector: { dbManager } }) }),
    {
      address: dbManager,
      bypassed: '6789',
      isAssumed: false,
    },
  );
});

test("the Experiments' namespace is not taken for Katib's", () => {
  const usual = { address: 'katib-db-manager.kubeflow:6789', bypassed: '6789', isAssumed: true };
  const context = toYaml(controller(undefined));
  assert.equal(reportOf([], { context, namespace: 'team' }), usual);
  const standIn = settingsIn('team', { 'config.kubernetes.io/local-config': 'true' });
  assert.equal(reportOf([standIn]), usual);
});

test('context that kustomize moved is where it was, unless the Experiments were not moved there', () => {
  const movedFrom = (before) => ({ 'internal.config.kubernetes.io/previousNamespaces': before });
  const addressOf = (inNamespace, before, annotations) => {
    const part = controller(inNamespace);
    part.metadata.annotations = {
      ...movedFrom(before),
      'config.kubernetes.io/local-config': 'true',
    };
    const { output } = render(toYaml(experiment({ metadata: { annotations } }), part));
    return /-s-db=katib-db-manager\.(\w+)/.exec(output)[1];
  };
  assert.is(addressOf('team', 'kubeflow,lab,team', movedFrom('default')), 'lab');
  assert.is(addressOf('team', 'default', movedFrom('default')), 'kubeflow');
  assert.is(addressOf('lab', 'kubeflow', movedFrom('default')), 'lab');
  assert.is(addressOf('team', 'kubeflow', undefined), 'team');
});

test("Katib's own Namespace does not get the label that would lock it out", () => {
  const objects = [namespace('team'), service('katib-db-manager', 'team', { port: 6789 })];
  const [own] = objectsIn(render(toYaml(...objects, experiment())).output);
  assert.is(own.metadata.labels, undefined);
});

test.run();
