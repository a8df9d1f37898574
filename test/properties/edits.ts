/** What people and tools do to hydrated manifests. Each edit works on a source too, for comparison. */
import { isDeepStrictEqual } from 'node:util';
import { structuredPatch } from 'diff';
import { configMap, experiment, job, operatorJob } from '../../fn/testing/builders';
import { objectsIn, readAll, toYaml } from '../../fn/testing/second-reader';

const RECORD = 'katib-hydrate.dev/applied';
const OWN_PARTS = {
  container: { env: [{ name: 'A', value: 'b' }], args: ['--note', 'a b'] },
  podMetadata: { annotations: { 'traffic.sidecar.istio.io/excludeOutboundPorts': '5432' } },
};

function withHelper(parts) {
  const built = job(parts);
  built.spec.template.spec.containers.push({ name: 'helper', image: 'helper:1' });
  return built;
}

export const SOURCES = {
  'a Job': experiment(),
  'a shell script': experiment({ container: { command: ['sh', '-c', 'python train.py'] } }),
  'a Job with a helper': experiment({ template: { trialSpec: withHelper(OWN_PARTS) } }),
  'a TFJob': experiment({
    template: { trialSpec: operatorJob('TFJob', 'tfReplicaSpecs', { Master: 1, Worker: 1 }) },
  }),
  'a ConfigMap': configMap(
    'templates',
    { 'a.yaml': toYaml(withHelper(OWN_PARTS)) },
    { labels: { 'katib.kubeflow.org/component': 'trial-templates' } },
  ),
};

/** Applies `edit` to the object's job, wherever that is. */
const inJob = (edit) => (object) => {
  if (!object.data) return edit(object.spec.trialTemplate.trialSpec);
  for (const [key, text] of Object.entries(object.data)) {
    const [template] = readAll(text);
    edit(template);
    object.data[key] = toYaml(template);
  }
};
const podsOf = ({ spec }) => Object.values(spec.tfReplicaSpecs ?? [spec]).map((of) => of.template);
const inPods = (edit) => inJob((template) => podsOf(template).forEach(({ spec }) => edit(spec)));
const trainerIn = ({ containers }) => containers.find(({ image }) => image.startsWith('trainer:'));
const inTrainers = (edit) => inPods((spec) => edit(trainerIn(spec)));
const everyContainer = (spec) => [...(spec.initContainers ?? []), ...spec.containers];
const isCollector = ({ name }) => name.endsWith('collector');
const named = (list, name) => list?.some((item) => item.name === name);

function renameKey(map, from, to) {
  if (!map?.[from]) return;
  map[to] = map[from];
  Reflect.deleteProperty(map, from);
}

/** Of the user's own values. No error is excused after these. */
export const OWN_EDITS = {
  'a new tag for the trainer': inTrainers((trainer) => (trainer.image = 'trainer:2')),
  'an argument': inTrainers((trainer) => (trainer.args = [...(trainer.args ?? []), '--fast'])),
  'a variable, put first': inTrainers((trainer) => {
    if (!named(trainer.env, 'Z')) trainer.env = [{ name: 'Z', value: '1' }, ...(trainer.env ?? [])];
  }),
  'a security context': inTrainers((trainer) => (trainer.securityContext = { runAsUser: 7 })),
  'a container, put first': inPods(({ containers }) => {
    if (!named(containers, 'logs')) containers.unshift({ name: 'logs', image: 'logs:1' });
  }),
  'the trainer renamed': (object) => {
    inTrainers((trainer) => (trainer.name = 'main'))(object);
    if (object.spec) object.spec.trialTemplate.primaryContainerName = 'main';
  },
  'the Master renamed': inJob(({ spec }) => renameKey(spec.tfReplicaSpecs, 'Master', 'Chief')),
  'the Worker renamed': inJob(({ spec }) => renameKey(spec.tfReplicaSpecs, 'Worker', 'PS')),
  'the entry renamed': ({ data }) => renameKey(data, 'a.yaml', 'b.yaml'),
  'the entry replaced': (object) => {
    if (object.data) object.data = { 'new.yaml': toYaml(job({ container: { args: ['-c'] } })) };
  },
  'the helper replaced by a native sidecar': inPods((spec) => {
    if (!named(everyContainer(spec), 'helper')) return;
    const others = (list = []) => list.filter(({ name }) => name !== 'helper');
    const proxy = { name: 'sql', image: 'sql:1', restartPolicy: 'Always' };
    spec.initContainers = [proxy, ...others(spec.initContainers)];
    spec.containers = others(spec.containers);
  }),
  'another metric': ({ spec }) => spec && (spec.objective.objectiveMetricName = 'error'),
  'lists reversed': (object) => {
    object.spec?.trialTemplate.trialParameters.reverse();
    inPods((spec) => {
      const { env, volumeMounts } = trainerIn(spec);
      for (const list of [spec.containers, spec.initContainers, spec.volumes, env, volumeMounts])
        list?.reverse();
    })(object);
  },
};

const inScripts = (edit) =>
  inPods((spec) => {
    for (const { command } of everyContainer(spec))
      if (command?.[3] === 'katib_hydrate') edit(command);
  });

/** Of generated text, so a source stays as it is. */
export const GENERATED_EDITS = {
  'a new tag for the collector': inPods((spec) => {
    for (const collector of everyContainer(spec).filter(isCollector)) collector.image = 'mirror:2';
  }),
  'a line in each script': inScripts((command) => (command[2] += 'echo done\n')),
  'another shell': inScripts((command) => (command[0] = 'bash')),
  'the volumes deleted': inPods((spec) => delete spec.volumes),
  'the collector deleted': inPods((spec) => {
    if (spec.initContainers)
      spec.initContainers = spec.initContainers.filter((container) => !isCollector(container));
  }),
};

export function withoutRecord(object) {
  Reflect.deleteProperty(object.metadata.annotations ?? {}, RECORD);
}

/** As kpt merges: maps by key, lists of named items by name, and all else whole. */
function byStructure(base, ours, theirs) {
  if (isDeepStrictEqual(base, ours)) return theirs;
  if (isDeepStrictEqual(base, theirs) || isDeepStrictEqual(ours, theirs)) return ours;
  const sides = [base, ours, theirs];
  const isList = Array.isArray(ours);
  const hasKeys = (side) => (isList ? side.every?.(({ name }) => name) : typeof side === 'object');
  if (!ours || !theirs || !sides.every((side) => !side || hasKeys(side))) throw new Conflict();
  const keyed = sides.map((side = isList ? [] : {}) =>
    isList ? Object.fromEntries(side.map((item) => [item.name, item])) : side,
  );
  const entries = Object.keys({ ...keyed[1], ...keyed[2] })
    .map((key) => [key, byStructure(keyed[0][key], keyed[1][key], keyed[2][key])])
    .filter(([, value]) => value !== undefined);
  return isList ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

/** As Git merges: each side's changes are made at their lines of the base, unless two touch. Then it is undefined. */
export function mergedLines(base, ...branches) {
  const changes = branches
    .flatMap((text) => structuredPatch('', '', base, text, '', '', { context: 0 }).hunks)
    .map(({ oldStart, oldLines, lines }) => ({
      start: oldStart - 1,
      count: oldLines,
      added: lines.filter((line) => line.startsWith('+')).map((line) => line.slice(1)),
    }))
    .sort((left, right) => right.start - left.start);
  const lines = base.split('\n');
  for (const [index, change] of changes.entries()) {
    const below = changes[index - 1];
    if (isDeepStrictEqual(change, below)) continue;
    if (below && change.start + change.count >= below.start) return undefined;
    lines.splice(change.start, change.count, ...change.added);
  }
  return lines.join('\n');
}

function byLines(...sides) {
  const text = mergedLines(...sides.map((side) => toYaml(side)));
  if (text === undefined) throw new Conflict();
  return objectsIn(text)[0];
}

class Conflict extends Error {}

export const MERGES = { byStructure, byLines };

/** If both sides rewrote the record, the longer one is taken. Undefined if anything else conflicts. */
export function merged(merge, base, ours, theirs) {
  const [old, ...records] = [base, ours, theirs].map(
    ({ metadata }) => metadata.annotations[RECORD],
  );
  const [record = old] = records
    .filter((text) => text !== old)
    .sort((left, right) => right.length - left.length);
  const sides = structuredClone([base, ours, theirs]);
  for (const { metadata } of sides) metadata.annotations[RECORD] = record;
  try {
    return merge(...sides);
  } catch (error) {
    if (error instanceof Conflict || error.name === 'YAMLException') return undefined;
    throw error;
  }
}
