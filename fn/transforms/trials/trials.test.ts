import * as assert from 'uvu/assert';
import {
  COMMAND,
  configMap,
  deployment,
  experiment,
  hydrated,
  job,
  operatorJob,
  podOf,
  run,
} from '../../testing/builders';
import { toYaml } from '../../testing/second-reader';
import { suite } from '../../testing/suite';
import { derivedSecurityContext } from '../../plan/collector/security-context';

const test = suite('trial templates');

const collector = (kind, more = {}) => ({ metricsCollectorSpec: { collector: { kind, ...more } } });
const tfJob = (roles) => ({ trialSpec: operatorJob('TFJob', 'tfReplicaSpecs', roles) });
const ALL_WORKERS = { primaryPodLabels: { 'training.kubeflow.org/replica-type': 'worker' } };
const UNKNOWN = { command: undefined, args: COMMAND.slice(2) };

// The parts of an Experiment, the configured mode, and the one that serves it.
const FALLBACKS = [
  [{}, 'native', 'native'],
  [
    { spec: collector('Custom', { customCollector: { name: 'own', image: 'a' } }) },
    'native',
    'webhook',
  ],
  [{ spec: { earlyStopping: { algorithmName: 'medianstop' } } }, 'native', 'webhook'],
  [{ spec: collector('PrometheusMetric') }, 'container', 'webhook'],
  [{ spec: collector('Push') }, 'native', 'none'],
  [{ container: UNKNOWN }, 'native', 'webhook'],
  [{ container: UNKNOWN, spec: collector('File') }, 'native', 'webhook'],
  [{ container: UNKNOWN, spec: collector('File') }, 'container', 'webhook'],
  [{ template: tfJob({ Worker: 1 }) }, 'native', 'native'],
  [{ template: tfJob({ Worker: 2 }) }, 'native', 'container'],
  [{ template: tfJob({ Chief: 1, Worker: 2 }) }, 'container', 'container'],
  [{ template: { ...tfJob({ Worker: 2 }), ...ALL_WORKERS } }, 'native', 'native'],
];
for (const [parts, mode, chosen] of FALLBACKS) {
  test(`${mode} gives ${chosen} for ${JSON.stringify(parts).slice(0, 160)}`, () => {
    const chosenModes = run([experiment(parts)], { collector: { mode } }).findings.filter(
      ({ code }) => code === 'modes-chosen',
    );
    assert.is(chosenModes.length, 1);
    assert.match(
      chosenModes[0].message,
      new RegExp(`collector: ${chosen}${chosen === mode ? '$' : ', (because|as) '}`),
    );
  });
}

test("the user's own parameter for the trial name is reused, and one that only shares its name is not", () => {
  const firstFlag = (parameter) => {
    const [result] = hydrated([
      experiment({ template: { trialParameters: [{ name: 'lr', reference: 'lr' }, parameter] } }),
    ]);
    return [
      result.spec.trialTemplate.trialParameters.length,
      podOf(result).spec.initContainers[0].args[0],
    ];
  };
  assert.equal(firstFlag({ name: 'run', reference: '${trialSpec.Name}' }), [
    2,
    '-t=${trialParameters.run}',
  ]);
  assert.equal(firstFlag({ name: 'trialName', reference: '${trialSpec.Kind}' }), [
    3,
    '-t=${trialParameters.trialName2}',
  ]);
});

test('the proxy is quit on failure only where the container will not be restarted', () => {
  const quitOf = (policy) => {
    const trialSpec = operatorJob('PyTorchJob', 'pytorchReplicaSpecs', { Master: 1 });
    trialSpec.spec.pytorchReplicaSpecs.Master.restartPolicy = policy;
    const [result] = hydrated([experiment({ template: { trialSpec } })], {
      istio: { mode: 'wrap' },
    });
    return /trap '(.*)ask_proxy POST 15020/.exec(
      result.spec.trialTemplate.trialSpec.spec.pytorchReplicaSpecs.Master.template.spec
        .containers[0].command[2],
    )?.[1];
  };
  const onSuccess = '[ $? != 0 ] || ';
  assert.equal(['Never', 'ExitCode', 'OnFailure', undefined, 'Always'].map(quitOf), [
    '',
    '',
    onSuccess,
    onSuccess,
    undefined,
  ]);
});

test('MPI workers are held, and keep the command that their operator expects', () => {
  const trialSpec = operatorJob('MPIJob', 'mpiReplicaSpecs', { Launcher: 1, Worker: 1 });
  const [result] = hydrated([experiment({ template: { trialSpec } })], { istio: { mode: 'wrap' } });
  const { template } = result.spec.trialTemplate.trialSpec.spec.mpiReplicaSpecs.Worker;
  assert.equal(template.spec.containers[0].command, COMMAND);
  assert.equal(template.metadata.annotations, {
    'proxy.istio.io/config': 'holdApplicationUntilProxyStarts: true',
  });
});

test("a TrainJob's own annotations are carried into our patch", () => {
  const annotations = {
    'traffic.sidecar.istio.io/excludeOutboundPorts': '29500',
    'proxy.istio.io/config': '{"concurrency": 1}',
  };
  const spec = {
    podTemplateOverrides: [{ targetJobs: [{ name: 'node' }], metadata: { annotations } }],
    trainer: { command: COMMAND },
  };
  const trialSpec = { apiVersion: 'trainer.kubeflow.org/v1alpha1', kind: 'TrainJob', spec };
  const [result] = hydrated(
    [experiment({ template: { trialSpec, primaryContainerName: 'node' } })],
    { istio: { mode: 'wrap' } },
  );
  assert.equal(
    result.spec.trialTemplate.trialSpec.spec.podTemplateOverrides[1].metadata.annotations,
    {
      'proxy.istio.io/config': '{"concurrency": 1, "holdApplicationUntilProxyStarts": true}',
      'traffic.sidecar.istio.io/excludeOutboundPorts': '29500,6789',
      'sidecar.istio.io/nativeSidecar': 'false',
    },
  );
});

test('wrapCommand: false leaves the command of a File trial as it is, known or not', () => {
  const podFor = (container) =>
    podOf(
      hydrated([experiment({ container, spec: collector('File') })], {
        collector: { wrapCommand: false },
      })[0],
    ).spec;
  assert.equal(podFor({}).containers[0].command, COMMAND);
  assert.is(podFor(UNKNOWN).initContainers.length, 1);
  assert.is(podFor({ ...UNKNOWN, args: ['--needs="a shell"'] }).initContainers, undefined);
});

test('a longer grace period is kept', () => {
  const [result] = hydrated([experiment({ pod: { terminationGracePeriodSeconds: 300 } })]);
  assert.is(podOf(result).spec.terminationGracePeriodSeconds, 300);
});

test('a pod that needs the webhook for its collector does not skip it', () => {
  const [result] = hydrated([experiment({ template: { trialSpec: job() } })], {
    collector: { mode: 'webhook' },
    webhooks: { trialPods: 'skip' },
  });
  assert.is(podOf(result).metadata.labels, undefined);
});

test('the collector inherits no privilege', () => {
  const privileged = {
    privileged: true,
    runAsUser: 0,
    allowPrivilegeEscalation: true,
    procMount: 'Unmasked',
    capabilities: { add: ['SYS_ADMIN'] },
    seccompProfile: { type: 'Unconfined' },
  };
  assert.equal(derivedSecurityContext(privileged), {});
});

test('a collector that must not be root always gets a user', () => {
  const userOf = (container, config) =>
    podOf(
      hydrated(
        [experiment({ container, pod: { securityContext: { runAsNonRoot: true } } })],
        config,
      )[0],
    ).spec.initContainers[0].securityContext.runAsUser;
  const configured = { collector: { securityContext: { allowPrivilegeEscalation: false } } };
  assert.equal(
    [userOf({}), userOf({ securityContext: { runAsUser: 7 } }), userOf({}, configured)],
    [65534, 7, 65534],
  );
});

test('dependsOn never closes a cycle', () => {
  const controller = deployment('katib-controller', 'kubeflow', {
    'katib.kubeflow.org/component': 'controller',
  });
  controller.metadata.annotations = {
    'config.kubernetes.io/depends-on': 'kubeflow.org/namespaces/team/Experiment/tune',
  };
  const dependencies = hydrated(
    [controller, experiment(), experiment({ metadata: { name: 'other' } })],
    { order: { dependsOn: true } },
  )
    .slice(1)
    .map(({ metadata }) => metadata.annotations['config.kubernetes.io/depends-on']);
  assert.equal(dependencies, [undefined, 'apps/namespaces/kubeflow/Deployment/katib-controller']);
});

test('an Experiment waits for its template, even one that is skipped', () => {
  const annotations = { 'katib-hydrate.dev/skip': 'true' };
  const templates = configMap('templates', { job: toYaml(job()) }, { annotations });
  const reference = {
    configMapName: 'templates',
    configMapNamespace: 'kubeflow',
    templatePath: 'job',
  };
  const source = experiment({ template: { trialSpec: undefined, configMap: reference } });
  const [, { metadata }] = hydrated([templates, source], { order: { dependsOn: true } });
  assert.is(
    metadata.annotations['config.kubernetes.io/depends-on'],
    '/namespaces/kubeflow/ConfigMap/templates',
  );
});

test.run();
