/**
 * Argo's Workflow and Tekton's PipelineRun, with a pod for each template or task, one after another.
 * Both operators go by the pod's steps alone, and then stop whatever else runs in it.
 */
import { ref } from '../../player/cluster';
import { statusOf } from '../../player/run';

/** As in Tekton's pods, a script is out of sight of Katib's webhook. */
function containerOfStep({ name, script, ...step }) {
  const container = { ...step, name: `step-${name}` };
  if (script === undefined) return container;
  const env = [...(step.env ?? []), { name: 'STEP_SCRIPT', value: script }];
  return { ...container, env, command: ['sh', '-c', 'eval "$STEP_SCRIPT"'] };
}

const merged = (...layers) =>
  Object.fromEntries(
    ['labels', 'annotations'].map((key) => [
      key,
      Object.assign({}, ...layers.map((layer) => layer?.[key])),
    ]),
  );

const KINDS = {
  Workflow: {
    apiVersion: 'argoproj.io/v1alpha1',
    podsOf: ({ spec }) =>
      spec.templates
        .filter(({ container }) => container)
        .map(({ name, metadata, container }) => ({
          name,
          metadata: merged(spec.podMetadata, metadata),
          spec: { containers: [{ ...container, name: 'main' }], volumes: spec.volumes },
        })),
    status: (phase) => ({ phase }),
  },
  PipelineRun: {
    apiVersion: 'tekton.dev/v1',
    podsOf: ({ metadata, spec }) =>
      spec.pipelineSpec.tasks.map(({ name, taskSpec: { steps, volumes, ...task } }) => ({
        name,
        metadata: merged(task.metadata, metadata, { labels: { 'tekton.dev/pipelineTask': name } }),
        spec: {
          containers: steps.map(containerOfStep),
          volumes,
        },
      })),
    status: (phase) => ({
      conditions: [{ type: 'Succeeded', status: phase === 'Succeeded' ? 'True' : 'False' }],
    }),
  },
};

/** Makes the next pod that is due, and gives the job's phase once it has one. */
function advance(reconciler, job, steps) {
  for (const { name: step, metadata, spec } of steps) {
    const name = `${job.metadata.name}-${step}`;
    const wanted = {
      ...ref('v1', 'Pod'),
      metadata: { ...metadata, name },
      spec: { ...spec, restartPolicy: 'Never' },
    };
    reconciler.once(job, name, () => reconciler.create(job, wanted));
    const pod = reconciler.ownedBy(job, 'v1', 'Pod').find((each) => each.metadata.name === name);
    const codes = spec.containers.map((own) => statusOf(pod, own.name)?.state.terminated?.exitCode);
    if (codes.includes(undefined)) return undefined;
    reconciler.once(job, `stop ${name}`, () =>
      reconciler.node.merge(pod, { spec: { activeDeadlineSeconds: 1 } }),
    );
    if (codes.some((code) => code !== 0)) return 'Failed';
  }
  return 'Succeeded';
}

export function reconcilePipelines(reconciler) {
  for (const [kind, { apiVersion, podsOf, status }] of Object.entries(KINDS))
    for (const job of reconciler.node.watched(apiVersion, kind)) {
      const phase = advance(reconciler, job, podsOf(job));
      if (phase) reconciler.once(job, 'end', () => reconciler.setStatus(job, phase, status(phase)));
    }
}
