import * as assert from 'uvu/assert';
import { COMMAND, configText, experiment, hydrated, run } from '../testing/builders';
import { CONFINED, enforcing } from '../testing/finding-cases/pods';
import { pipelineRun, runtime, runtimeJob, trainJob } from '../testing/kinds';
import { assertLaws } from '../testing/laws';
import { planOf } from '../testing/plans';
import { toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';
import { applyRawPatch, mergeLayers } from './merge';

const test = suite('a pod with the patches of its kind');

const NOT_ROOT = { securityContext: { runAsNonRoot: true } };
const NOBODY = 65534;
const STEP = { image: 'trainer:1', command: COMMAND };
const OPTS_OUT = { labels: { 'sidecar.istio.io/inject': 'false' } };
const EXCLUDED = 'traffic.sidecar.istio.io/excludeOutboundPorts';

const podIn = (...objects) => planOf(objects).pods[0];
const contextOf = (...objects) =>
  hydrated(objects).find(({ kind }) => kind === 'Experiment').spec.metricsCollectorSpec.collector
    .customCollector.securityContext;

test('lists merge by their own keys, and any other list is replaced', () => {
  const base = { args: ['a'], volumeMounts: [{ name: 'data', mountPath: '/a', readOnly: true }] };
  const mounts = [
    { name: 'data', mountPath: '/b' },
    { name: 'other', mountPath: '/a' },
  ];
  assert.equal(mergeLayers([base, undefined, { args: ['b'], volumeMounts: mounts }]), {
    args: ['b'],
    volumeMounts: [{ ...mounts[1], readOnly: true }, mounts[0]],
  });
});

test('only a raw patch removes with a null, and $patch deletes or replaces', () => {
  const base = { ...NOT_ROOT, env: [{ name: 'A' }, { name: 'B' }] };
  const patched = (patch) => applyRawPatch(base, patch);
  assert.equal(mergeLayers([base, { env: null }]), base);
  assert.equal(patched({ env: null }), NOT_ROOT);
  assert.equal(patched({ env: [{ name: 'A', $patch: 'delete' }] }).env, [{ name: 'B' }]);
  assert.equal(patched({ env: [{ $patch: 'replace' }, { name: 'C' }] }).env, [{ name: 'C' }]);
  const replacing = { securityContext: { $patch: 'replace', runAsUser: 1 } };
  assert.equal(patched(replacing).securityContext, { runAsUser: 1 });
});

const RUNTIME = runtime([runtimeJob('node', 'trainer')]);
const PATCH_LISTS = {
  runtimePatches: (spec, name = 'node') => {
    const replicatedJobs = [{ name, template: { spec: { template: { spec } } } }];
    return {
      manager: 'example.com/a',
      trainingRuntimeSpec: { template: { spec: { replicatedJobs } } },
    };
  },
  podTemplateOverrides: (spec, name = 'node') => ({ targetJobs: [{ name }], spec }),
};

for (const [field, patch] of Object.entries(PATCH_LISTS)) {
  const patched = (...patches) => trainJob({ [field]: patches });

  test(`the collector can start in a pod that ${field} keeps from root`, () => {
    assert.equal(contextOf(patched(patch(NOT_ROOT)), RUNTIME), { runAsUser: NOBODY });
    assert.equal(contextOf(patched(patch(NOT_ROOT))), { runAsUser: NOBODY });
    assert.is(contextOf(patched(patch(NOT_ROOT, 'other')), RUNTIME), undefined);
    const named = patch({ securityContext: { runAsUser: 7 } });
    assert.is(contextOf(patched(patch(NOT_ROOT), named), RUNTIME), undefined);
  });

  test(`a pod that ${field} makes restricted is admitted, with its collector`, () => {
    const containers = [{ name: 'node', securityContext: CONFINED }];
    const objects = [patched(patch({ containers })), RUNTIME, enforcing('restricted')];
    assert.equal(contextOf(...objects), { ...CONFINED, runAsUser: NOBODY });
    assert.not(run([patched(), ...objects.slice(1)]).ok);
  });

  test(`the collector shares a volume that ${field} mounts at the metrics`, () => {
    const mount = { name: 'scratch', mountPath: '/var/log/katib' };
    const source = patched(
      patch({
        volumes: [{ name: 'scratch', emptyDir: {} }],
        containers: [{ name: 'node', volumeMounts: [mount] }],
      }),
    );
    source.spec.metricsCollectorSpec = { collector: { kind: 'File' } };
    assert.equal(podIn(source, RUNTIME).collector.mounts[0], mount);
  });
}

const workflow = (spec, step = {}) =>
  experiment({
    template: {
      primaryContainerName: 'main',
      trialSpec: {
        apiVersion: 'argoproj.io/v1alpha1',
        kind: 'Workflow',
        spec: { templates: [{ name: 'fit', container: STEP, ...step }], ...spec },
      },
    },
  });
const asPatch = (spec) => ({ podSpecPatch: toYaml(spec) });
const ofMain = (fields) => asPatch({ containers: [{ name: 'main', ...fields }] });

test("Argo's defaults and patches reach the pod, the template's last", () => {
  for (const source of [
    workflow(asPatch(NOT_ROOT)),
    workflow({}, { podSpecPatch: JSON.stringify(NOT_ROOT) }),
    workflow({ templateDefaults: NOT_ROOT }),
    workflow({ templateDefaults: asPatch(NOT_ROOT) }),
    workflow(asPatch({ securityContext: { runAsNonRoot: false } }), asPatch(NOT_ROOT)),
  ])
    assert.equal(contextOf(source), { runAsUser: NOBODY });
  assert.is(contextOf(workflow(NOT_ROOT, { securityContext: { fsGroup: 1 } })), undefined);
  assert.is(contextOf(workflow(NOT_ROOT, asPatch({ securityContext: null }))), undefined);
  assert.is(podIn(workflow(asPatch({ hostNetwork: true }))).mesh.proxy, 'none');
  assert.is(podIn(workflow({ templateDefaults: { metadata: OPTS_OUT } })).mesh.proxy, 'none');
  assert.is(
    podIn(workflow(asPatch({ restartPolicy: 'OnFailure' }))).pod.restartPolicy,
    'OnFailure',
  );
});

test("a step's container is its defaults, itself and its patches, merged in depth", () => {
  const source = workflow(
    { templateDefaults: { container: NOT_ROOT }, ...ofMain({ securityContext: { runAsUser: 7 } }) },
    { container: { ...STEP, securityContext: { runAsUser: 5, runAsGroup: 6 } } },
  );
  assert.equal(contextOf(source), { runAsNonRoot: true, runAsUser: 7, runAsGroup: 6 });
  assert.equal(podIn(source).sidecars.helpers, []);
});

test('a patch is read though its references lack quotes', () => {
  for (const reference of ['{{inputs.parameters.cpu}}', '${trialParameters.lr}']) {
    const podSpecPatch = `{"securityContext": {"runAsNonRoot": true}, "priority": ${reference}}`;
    assert.equal(contextOf(workflow({ podSpecPatch })), { runAsUser: NOBODY });
  }
  assert.is(contextOf(workflow({ podSpecPatch: '{{workflow.parameters.patch}}' })), undefined);
});

test('a command that a patch replaces gets no wrapper, since that would be replaced too', () => {
  for (const fields of [{ command: ['other'] }, { args: ['--more'] }]) {
    const { modes, pods } = planOf([workflow(ofMain(fields))]);
    assert.equal([modes.collector, pods[0].wrapper], ['webhook', undefined]);
  }
  const ofWait = asPatch({ containers: [{ name: 'wait', args: ['--more'] }] });
  assert.is(planOf([workflow(ofWait)]).modes.collector, 'container');
});

test("a pod has the Workflow's volumes beside its template's", () => {
  const source = workflow(
    { volumes: [{ name: 'a' }], volumeClaimTemplates: [{ metadata: { name: 'claimed' } }] },
    { volumes: [{ name: 'b' }] },
  );
  const names = podIn(source).pod.specFields.volumes.map(({ name }) => name);
  assert.equal(names, ['claimed', 'a', 'b']);
});

function pipeline(spec, taskSpec = {}, step = {}) {
  const steps = [{ name: 'fit', ...STEP, ...step }];
  const source = pipelineRun([{ name: 'train', taskSpec: { steps, ...taskSpec } }]);
  Object.assign(source.spec.trialTemplate.trialSpec.spec, spec);
  return source;
}
const forTask = (fields, pipelineTaskName = 'train') => ({
  taskRunSpecs: [{ pipelineTaskName, ...fields }],
});

test("Tekton's pod templates reach the pod, a task's own last", () => {
  const asUser = { podTemplate: { securityContext: { runAsUser: 7 } } };
  for (const spec of [
    { taskRunTemplate: { podTemplate: NOT_ROOT } },
    { podTemplate: NOT_ROOT },
    forTask({ taskPodTemplate: NOT_ROOT }),
    { taskRunTemplate: asUser, ...forTask({ podTemplate: NOT_ROOT }) },
  ])
    assert.equal(contextOf(pipeline(spec)), { runAsUser: NOBODY });
  assert.is(contextOf(pipeline(forTask({ podTemplate: NOT_ROOT }, 'other'))), undefined);
});

test("a step merges with its stepTemplate in depth, and takes the pod template's variables", () => {
  const podTemplate = { env: [{ name: 'A', value: 'pod' }], volumes: [{ name: 'b' }] };
  const source = pipeline(
    { taskRunTemplate: { podTemplate, serviceAccountName: 'runner' } },
    { stepTemplate: NOT_ROOT, volumes: [{ name: 'a' }] },
    { securityContext: { runAsUser: 7 }, env: [{ name: 'A', value: 'step' }] },
  );
  assert.equal(contextOf(source), { runAsNonRoot: true, runAsUser: 7 });
  const { trainer, pod } = podIn(source);
  assert.equal(trainer.env, podTemplate.env);
  assert.equal(pod.specFields, {
    serviceAccountName: 'runner',
    volumes: [{ name: 'a' }, { name: 'b' }],
  });
});

test("Istio's settings go beside those of taskRunSpecs, which would override them", () => {
  const source = pipeline(forTask({ metadata: { annotations: { [EXCLUDED]: '5432' } } }));
  const [{ metadata }] = hydrated([source])[0].spec.trialTemplate.trialSpec.spec.taskRunSpecs;
  assert.is(metadata.annotations[EXCLUDED], '5432,6789');
  assertLaws(toYaml(source), configText(), []);
  assert.is(podIn(pipeline(forTask({ metadata: OPTS_OUT }))).mesh.proxy, 'none');
});

test.run();
