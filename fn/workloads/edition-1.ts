/** Release 1 misread some jobs. Its reading is kept for edition 1, wherever a trial could end rightly under it. */
import { choicesOf } from '../config/annotations';
import type { Config } from '../config/config';
import type { Inventory } from '../inventory/inventory';
import { injectsSidecars } from '../istio/namespaces';
import { refusesSidecar } from '../istio/pods';
import { collectorSetup } from '../katib/collector-setup';
import { at, isAbsent, type JsonMap, listAt, mapAt, stringAt } from '../text/json';
import { entrypointOf } from './container';
import { unknownController } from './controllers';
import { type JobKind, podsOf } from './job-kinds';
import { namespaceLabels } from './namespaces';
import { isRefusedByKatib, type Pod } from './pod';
import { namedInitializers, NODE, referenceOf, type RuntimeJob } from './train-job/runtimes';
import type { TrialTemplate } from './templates';
import { podsInRuntime, podTemplateOf, runtimeOfTemplate, trainJobPods } from './train-job/pods';
import { JOB_ROLE, trainingOperator, type TrainingRules, usualLabels } from './training-operator';

const mpi = (typeLabel: string): TrainingRules => ({
  restartPolicy: 'Never',
  labels: (replica) => ({ ...usualLabels(replica), [typeLabel]: replica.type }),
  servers: ['worker'],
});

/** By kind, and the version of a row that has one. */
const MISREAD: Partial<Record<string, TrainingRules>> = {
  'MPIJob v2beta1': mpi(JOB_ROLE),
  MPIJob: mpi('mpi-job-role'),
  PaddleJob: { restartPolicy: 'OnFailure', firstWorkerLeads: true },
};

export function podsInEdition1(
  template: TrialTemplate,
  kind: JobKind,
  inventory: Inventory,
  config: Config,
): Pod[] {
  const { pods } = kind;
  const rules = MISREAD[[kind.kind, kind.version].filter(Boolean).join(' ')];
  if (rules && 'patterns' in pods && pods.controller !== unknownController)
    return podsOf(
      template,
      { ...kind, pods: { ...pods, controller: trainingOperator(rules) } },
      inventory,
    );
  return pods === trainJobPods && !alwaysFailed(template, inventory, config)
    ? guessedPods(template, inventory)
    : podsOf(template, kind, inventory);
}

/** Of any runtime by that name, release 1 took only the size, and its usual jobs' metadata and restart policies. */
function guessedPods(template: TrialTemplate, inventory: Inventory): Pod[] {
  const spec = template.reader.map([...template.path, 'spec']);
  const { kind, name } = referenceOf(spec);
  const runtime = at(inventory.named('trainer.kubeflow.org', kind, name)[0]?.source, 'spec');
  const jobs = [NODE, ...namedInitializers(spec)].map((job): RuntimeJob => {
    const pod = podTemplateOf(
      listAt(runtime, 'template', 'spec', 'replicatedJobs').find(
        (item) => at(item, 'name') === job,
      ),
    );
    const restartPolicy = at(pod, 'spec', 'restartPolicy') ?? null;
    const known = { metadata: mapAt(pod, 'metadata'), spec: { restartPolicy } };
    const role = job === NODE ? 'trainer' : 'initializer';
    return { name: job, role, value: { template: { spec: { template: known } } } };
  });
  const size: JsonMap = { mlPolicy: { numNodes: at(runtime, 'mlPolicy', 'numNodes') ?? 1 } };
  const isTorchtune = at(spec, 'trainer', 'command', 0) === 'tune';
  return podsInRuntime(template, { spec: size, jobs }).map((pod) =>
    isTorchtune ? { ...pod, hasOperatorCommand: true } : pod,
  );
}

function alwaysFailed(template: TrialTemplate, inventory: Inventory, config: Config): boolean {
  const runtime = runtimeOfTemplate(template, inventory);
  if (!isAbsent(at(runtime.spec, 'mlPolicy', 'flux'))) return true;
  // The rest can be mended in the runtime, and may have been where we cannot see it.
  if (!runtime.isInInput) return false;
  const pods = podsInRuntime(template, runtime);
  const [first] = pods;
  const trainer = template.reader.map([...template.path, 'spec', 'trainer']);
  const entrypointReplacedCommand =
    isAbsent(trainer.command) &&
    listAt(first?.containers[0]?.base, 'command').length > 0 &&
    entrypointOf(stringAt(trainer, 'image') ?? '', config) !== undefined;
  // It took the launcher for no pod at all, and so left it with a proxy that only `wrap` would quit.
  const launcherHung =
    pods.some(({ isServer }) => isServer) &&
    first !== undefined &&
    !refusesSidecar(first) &&
    first.specFields.hostNetwork !== true &&
    (choicesOf(template.resource).istio ?? config.istio.mode) !== 'wrap' &&
    template.owners.some(
      ({ resource, collectorKind }) =>
        collectorKind !== 'Push' &&
        injectsSidecars(namespaceLabels(inventory, resource.namespace) ?? {}) &&
        collectorSetup(collectorKind, inventory, config).waitAll !== false,
    );
  return (
    entrypointReplacedCommand ||
    launcherHung ||
    pods.some((pod) => !pod.isPeer && isRefusedByKatib(pod, template.owners))
  );
}
