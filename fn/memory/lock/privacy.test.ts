import * as assert from 'uvu/assert';
import { render } from '../../index';
import { configText, experiment, podTemplate } from '../../testing/builders';
import { sweepsIn } from '../../testing/laws';
import { fromCluster, lockOf } from '../../testing/locks';
import { toYaml } from '../../testing/second-reader';
import { suite } from '../../testing/suite';

const test = suite('what a lock does not hold');

/** Each of these is a value that some mode moves, copies, extends or edits within. */
const annotations = {
  'example.com/token': 'CANARY-annotation',
  'sidecar.istio.io/inject': 'CANARY-opt-out',
  'proxy.istio.io/config': '{"proxyMetadata":   {"TOKEN": "CANARY-proxy"}}',
  'traffic.sidecar.istio.io/excludeOutboundPorts': 'CANARY-port',
  'traffic.sidecar.istio.io/excludeOutboundIPRanges': 'CANARY-range, CANARY-other',
};
const container = {
  image: 'CANARY-image:1',
  command: ['/bin/sh', '-c', 'train "CANARY script"\necho ${trialParameters.lr}'],
  args: ['--token=CANARY-argument'],
  env: [
    { name: 'RUN', value: 'CANARY-folder' },
    { name: 'with.dot', value: 'CANARY-variable' },
  ],
  volumeMounts: [{ name: 'out', mountPath: '/out', subPathExpr: '$(RUN)/$(KATIB_TRIAL_NAME)' }],
};
const template = podTemplate({
  container,
  podMetadata: { annotations },
  pod: { volumes: [{ name: 'out', emptyDir: {} }] },
});
template.spec.containers.push({ name: 'helper', image: 'CANARY-helper', args: ['CANARY-help'] });

const JOBS = {
  Job: { apiVersion: 'batch/v1', kind: 'Job', spec: { template } },
  PyTorchJob: {
    apiVersion: 'kubeflow.org/v1',
    kind: 'PyTorchJob',
    spec: { pytorchReplicaSpecs: { Master: { template }, Worker: { replicas: 2, template } } },
  },
  TrainJob: {
    apiVersion: 'trainer.kubeflow.org/v1alpha1',
    kind: 'TrainJob',
    spec: {
      runtimeRef: { name: 'torch' },
      trainer: { image: container.image, command: container.command, env: container.env },
      podTemplateOverrides: [{ targetJobs: [{ name: 'node' }], metadata: { annotations } }],
    },
  },
};
const FILE_COLLECTOR = {
  collector: { kind: 'File' },
  source: { fileSystemPath: { kind: 'File', path: '/out/metrics.log' } },
};

const sourceOf = (kind, trialSpec, metricsCollectorSpec) =>
  toYaml(
    experiment({
      metadata: { annotations: { note: 'CANARY-note' } },
      template: { trialSpec, primaryContainerName: kind === 'TrainJob' ? 'node' : 'trainer' },
      spec: { metricsCollectorSpec },
    }),
  );

for (const [kind, trialSpec] of Object.entries(JOBS)) {
  test(`no image, argument, variable or annotation of a ${kind}, in any mode`, () => {
    assert.not.match(lockOf(fromCluster(sourceOf(kind, trialSpec, FILE_COLLECTOR))), 'CANARY');
    for (const mode of ['native', 'container', 'webhook']) {
      // Katib's own collector cannot share the user's mount.
      const source = sourceOf(kind, trialSpec, mode === 'webhook' ? undefined : FILE_COLLECTOR);
      for (const undoRecord of [true, false]) {
        const config = configText({
          undoRecord,
          istio: { mode: 'wrap', overrideOptOut: true, workerBypass: ['10.0.0.0/8'] },
          collector: { mode },
          sidecars: { promote: ['helper'] },
        });
        const { output: live, findings } = render(source, { config });
        assert.ok(live, JSON.stringify(findings[0]));
        const lock = lockOf(fromCluster(live), { context: source });
        assert.equal(lock.match(/.{0,60}CANARY.{0,20}/g), null);
        const kept = render(source, { context: lock }).output;
        assert.equal(sweepsIn(kept, { all: true }), sweepsIn(live, { all: true }));
      }
    }
  });
}

test.run();
