/**
 * Trials that fail after Katib has admitted their Experiment: Katib cannot make the job, or the API
 * server refuses its pods. Only the commonest reasons for a refusal are looked for.
 */
import { finding, type Finding } from '../../findings/finding';
import { METRICS_VOLUME } from '../../katib/collector';
import { parseQuantity } from '../../katib/go/quantity';
import { isDnsLabel, labelProblems } from '../../krm/names';
import type { Preview } from '../../preview';
import { generateJob } from '../../preview/generator';
import { type Json, type JsonMap, listAt, mapAt, scalarText, valueAt } from '../../text/json';
import { someString } from '../../text/strings';
import { containersOf } from '../../workloads/pod';

const PULL_POLICIES = ['', 'Always', 'IfNotPresent', 'Never'];
const RESTART_POLICIES = ['', 'Always', 'OnFailure', 'Never'];

/** Katib does not escape a parameter's value, so these characters can break the template's text. */
const NEEDS_ESCAPING = /["\\\p{Cc}]/u;

interface PodContext {
  /** No operator will add images or volumes to the pod, or read its restartPolicy in its own way. */
  isComplete: boolean;
  /** Katib copies these to the pod. The check of the Experiment's metadata reports any that is invalid. */
  experimentLabels: JsonMap;
}

/** Looks at the previewed job, and at a job for each listed value that has a character that needs escaping. */
export function* jobsThatCannotBeMade(preview: Preview): Iterable<Finding> {
  const { experiment, template, job, values, trialName } = preview;
  const jobs = [job];
  for (const parameter of listAt(experiment.source, 'spec', 'parameters')) {
    const choices = listAt(parameter, 'feasibleSpace', 'list').map(scalarText);
    for (const choice of choices.filter((text) => NEEDS_ESCAPING.test(text))) {
      const valuesWithChoice = new Map(values).set(scalarText(valueAt(parameter, 'name')), choice);
      jobs.push(generateJob(experiment, template, trialName, valuesWithChoice));
    }
  }
  // A string in place of a job says why it cannot be made.
  const problem = jobs.find((result) => typeof result === 'string');
  if (problem !== undefined) {
    yield finding('trial-cannot-be-made', template.resource.place(template.path), { problem });
  }
}

export function* invalidPods(
  { template, job, pods }: Preview,
  experimentLabels: JsonMap,
): Iterable<Finding> {
  const isComplete = typeof job !== 'string' && job.apiVersion === 'batch/v1';
  for (const { path, value } of pods) {
    for (const problem of findPodProblems(value, { isComplete, experimentLabels })) {
      const place = template.resource.place([...template.path, ...path]);
      yield finding('pod-cannot-start', place, { problem });
    }
  }
}

function* findPodProblems(pod: JsonMap, context: PodContext): Iterable<string> {
  const containers = containersOf(pod.spec);
  const volumeNames = readFieldOfEach(listAt(pod, 'spec', 'volumes'), 'name');
  for (const name of findDuplicates(readFieldOfEach(containers, 'name'))) {
    yield `the pod will have two containers named ${name}`;
  }
  for (const name of findDuplicates(volumeNames)) {
    yield `the pod will have two volumes named ${name}`;
  }

  for (const [path, problem] of labelProblems(mapAt(pod, 'metadata'))) {
    const key = String(path.at(-1));
    if (valueAt(context.experimentLabels, key) !== undefined) continue;
    if (hasVariable(key) || someString(valueAt(pod, 'metadata', ...path), hasVariable)) continue;
    yield `the pod's ${String(path[0])} have an invalid entry, ${key}: ${problem}`;
  }

  const restartPolicy = scalarText(valueAt(pod, 'spec', 'restartPolicy'));
  if (context.isComplete && isInvalidChoice(restartPolicy, RESTART_POLICIES)) {
    yield `there is no restartPolicy ${restartPolicy}`;
  }
  for (const container of containers) yield* findContainerProblems(container, volumeNames, context);
}

function* findContainerProblems(
  container: JsonMap,
  volumeNames: readonly string[],
  { isComplete }: PodContext,
): Iterable<string> {
  const name = scalarText(container.name);
  const isNameFinal = !hasVariable(name);
  if (isNameFinal && !isDnsLabel(name)) yield `"${name}" is not a valid name for a container`;
  if (isNameFinal && isComplete && !container.image) yield `${name} has no image`;
  const pullPolicy = scalarText(container.imagePullPolicy);
  if (isInvalidChoice(pullPolicy, PULL_POLICIES)) yield `there is no imagePullPolicy ${pullPolicy}`;
  if (!isNameFinal) return;

  // A clash with the metrics volume has a finding of its own.
  const mounts = listAt(container, 'volumeMounts').filter(
    (mount) => valueAt(mount, 'name') !== METRICS_VOLUME,
  );
  for (const path of findDuplicates(readFieldOfEach(mounts, 'mountPath'))) {
    yield `${name} will have two mounts at ${path}`;
  }
  if (isComplete) {
    for (const volume of readFieldOfEach(mounts, 'name')) {
      if (isInvalidChoice(volume, volumeNames)) {
        yield `${name} mounts ${volume}, which is not a volume of the pod`;
      }
    }
  }

  for (const resource of Object.keys(mapAt(container, 'resources', 'limits'))) {
    if (hasVariable(resource)) continue;
    const request = parseQuantity(valueAt(container, 'resources', 'requests', resource));
    const limit = parseQuantity(valueAt(container, 'resources', 'limits', resource));
    if (request && limit && request.billionths > limit.billionths) {
      yield `${name} requests more ${resource} than its limit`;
    }
  }
}

/** Whether text has a `${NAME}` that Flux or envsubst has yet to fill in. No problem is reported of such text. */
function hasVariable(text: string): boolean {
  return text.includes('${');
}

function isInvalidChoice(text: string, choices: readonly string[]): boolean {
  return !choices.includes(text) && !hasVariable(text);
}

/** Each repeat of an earlier text, other than text that has yet to be filled in. */
function findDuplicates(texts: readonly string[]): string[] {
  return texts.filter((text, index) => texts.indexOf(text) < index && !hasVariable(text));
}

function readFieldOfEach(items: readonly Json[], field: string): string[] {
  return items.map((item) => scalarText(valueAt(item, field)));
}
