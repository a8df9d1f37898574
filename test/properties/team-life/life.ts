/** A team's life with the tool, held at each step to a model that knows only the one rule. */
import { deepStrictEqual } from 'node:assert';
import fc from 'fast-check';
import * as assert from 'uvu/assert';
import { experiment, NOTHING_LIVE, podOf } from '../../../fn/testing/builders';
import { strictDatabase } from '../../../fn/testing/finding-cases/reports';
import { EMPTY_LOCK, lockOf } from '../../../fn/testing/locks';
import { objectsIn, toYaml } from '../../../fn/testing/second-reader';
import { Cluster } from './cluster';
import { mergedRepo } from './merge';
import { listing, ROUTES, runTool } from './routes';

/** Under this one, hydration leaves a spec as it is. Its pods hang in the mesh. */
const UNHYDRATED = { istio: { mode: 'ignore' }, collector: { mode: 'webhook' } };
const CONFIGS = [
  {},
  { istio: { mode: 'wrap' } },
  { istio: { mode: 'disabled' } },
  { collector: { mode: 'container', route: 'mesh' } },
  { collector: { mode: 'webhook' } },
  { collector: { route: 'direct', registry: 'mirror.example' } },
  UNHYDRATED,
];

/** Under strict mTLS at the database, a report that passes the proxy by is lost. */
const STRICT_DATABASE = toYaml(strictDatabase());

const step = (kind, fields = {}) => fc.record({ kind: fc.constant(kind), ...fields });
const name = fc.constantFrom('alpha', 'beta', 'gamma');
const change = fc.oneof(
  { arbitrary: step('add', { name }), weight: 3 },
  { arbitrary: step('edit', { name, metric: fc.constantFrom('loss', 'error') }), weight: 2 },
  { arbitrary: step('configure', { config: fc.constantFrom(...CONFIGS) }), weight: 2 },
  step('bump', { tag: fc.constantFrom(1, 2, 3) }),
  step('remove', { name }),
  step('rehydrate', { name }),
);
const event = fc.oneof(
  { arbitrary: change, weight: 10 },
  { arbitrary: step('deploy'), weight: 5 },
  { arbitrary: step('merge', { ours: change, theirs: change }), weight: 2 },
  step('rollBack', { commits: fc.integer({ min: 1, max: 3 }) }),
  step('finish', { index: fc.nat(2) }),
  step('delete', { index: fc.nat(2) }),
  step('lockCluster'),
  step('toggleMtls'),
);
export const lives = fc.record({
  adoptsOne: fc.boolean(),
  events: fc.array(event, { minLength: 14, maxLength: 18 }),
});

const imageOf = (tag) => `trainer:${tag}`;
const keyOf = ({ name, metric, tag }) => `${name} ${metric} ${tag}`;
const sourceOf = ({ name, metric, tag }) =>
  experiment({
    metadata: { name },
    container: { image: imageOf(tag) },
    spec: { maxTrialCount: 4, objective: { type: 'minimize', objectiveMetricName: metric } },
  });
const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
const without = (object, key) =>
  Object.fromEntries(Object.entries(object).filter(([other]) => other !== key));
const nameAndSpec = ({ metadata, spec }) => ({ name: metadata.name, spec });
const objectsOf = (findings, code) =>
  findings.flatMap((found) => (found.code === code ? found.object.name : [])).sort();

/** What the tool makes of a sweep that it has never seen. */
const alone = new Map();
function asNew(sweep, config, context) {
  const key = JSON.stringify([sweep, config, context]);
  const repo = { files: { sweep: toYaml(sourceOf(sweep)) }, config };
  if (!alone.has(key)) alone.set(key, runTool(repo, context, { keep: listing(NOTHING_LIVE) }));
  return alone.get(key);
}

/**
 * Beside its files, a repository has the model's view: its `sweeps`, and for each source that its
 * memory should know, the config and the context under which that was `made`.
 */
export class Life {
  /** How often each thing happened that a property is about. */
  readonly seen = { kept: 0, refused: 0, pruned: 0, doomed: 0, merged: 0 };
  private readonly cluster = new Cluster();
  private readonly commits = [];
  /** For each live Experiment, by its name. */
  private readonly deployed = new Map();
  private context = '';

  constructor(
    private readonly memory,
    private readonly hashSuffix,
  ) {}

  play({ adoptsOne, events }) {
    const config = { names: { hashSuffix: this.hashSuffix } };
    this.commits.push({ files: {}, config, lock: EMPTY_LOCK, output: {}, sweeps: {}, made: {} });
    if (adoptsOne) this.adopt();
    for (const happening of events) {
      this.happen(happening);
      this.judge();
    }
  }

  private get repo() {
    return this.commits.at(-1);
  }

  /** A sweep is running that was never hydrated, and the first render is told so. */
  private adopt() {
    const sweep = { name: 'alpha', metric: 'loss', tag: 1 };
    const origin = { sweep, config: UNHYDRATED, context: '' };
    this.cluster.sync(objectsIn(toYaml(sourceOf(sweep))));
    this.deployed.set('alpha', origin);
    const added = this.changed(this.repo, { kind: 'add', name: 'alpha' });
    const repo = { ...added, made: { [keyOf(sweep)]: origin } };
    this.commits.push(this.committed(repo, { keep: listing(this.cluster.listing()) }));
    this.deploy();
  }

  private happen(happening) {
    const { cluster, commits } = this;
    const live = cluster.names[happening.index];
    switch (happening.kind) {
      case 'deploy':
        return this.deploy();
      case 'merge':
        return this.merge(happening);
      case 'rollBack':
        return commits.push(commits.at(-1 - happening.commits) ?? commits[0]);
      case 'finish':
        return cluster.finish(live);
      case 'delete':
        return cluster.remove(live);
      case 'lockCluster':
        return this.memory === 'a lock' && this.lockCluster();
      case 'toggleMtls':
        return (this.context = this.context ? '' : STRICT_DATABASE);
      default:
        return commits.push(this.branch(happening));
    }
  }

  /** A change whose render fails is given up. */
  private branch(change) {
    const isForgotten = change.kind === 'rehydrate' && change.name in this.repo.sweeps;
    const settings = isForgotten ? [{ key: 'rehydrate', value: change.name, place: {} }] : [];
    return this.committed(this.changed(this.repo, change), { settings }) ?? this.repo;
  }

  private changed(repo, { kind, name, metric, tag, config }) {
    const { files, sweeps } = repo;
    if (kind === 'configure') return { ...repo, config: { ...config, names: repo.config.names } };
    if (kind === 'remove')
      return { ...repo, files: without(files, name), sweeps: without(sweeps, name) };
    if (kind === 'add' && !(name in sweeps)) {
      const sweep = { name, metric: 'loss', tag: 1 };
      const text = toYaml(sourceOf(sweep));
      return { ...repo, files: { ...files, [name]: text }, sweeps: { ...sweeps, [name]: sweep } };
    }
    if (kind === 'edit' && name in sweeps) {
      const text = files[name].replace(/(?<=objectiveMetricName: )\w+/, metric);
      const sweep = { ...sweeps[name], metric };
      return { ...repo, files: { ...files, [name]: text }, sweeps: { ...sweeps, [name]: sweep } };
    }
    if (kind !== 'bump') return repo;
    // As a bot does it: in every file of the repository.
    const bumped = (text) => text.replace(/trainer:\d/g, imageOf(tag));
    return {
      ...repo,
      files: mapValues(files, bumped),
      output: mapValues(repo.output, bumped),
      lock: bumped(repo.lock),
      sweeps: mapValues(sweeps, (sweep) => ({ ...sweep, tag })),
    };
  }

  private committed(repo, options = {}) {
    const forgotten = options.settings?.[0]?.value;
    const { ok, rendered, origins } = this.render(repo, options, forgotten);
    if (!ok) return undefined;
    const made = Object.fromEntries(origins.map((origin) => [keyOf(origin.sweep), origin]));
    // Only a lock goes on knowing a source that is no longer in the repository.
    const earlier = this.memory === 'a lock' ? repo.made : {};
    return { ...repo, ...ROUTES[this.memory].store(repo, rendered), made: { ...earlier, ...made } };
  }

  private merge({ ours, theirs }) {
    const merged = mergedRepo(this.repo, this.branch(ours), this.branch(theirs));
    const commit = merged && this.committed(merged);
    if (!commit) return;
    this.seen.merged++;
    this.commits.push(commit);
  }

  private lockCluster() {
    const lock = lockOf(this.cluster.listing(), { replaced: this.repo.lock });
    const made = Object.fromEntries(this.liveOrigins().map((one) => [keyOf(one.sweep), one]));
    const repo = { ...this.repo, lock, made };
    this.commits.push(this.committed(repo) ?? this.repo);
  }

  private deploy() {
    const { ok, experiments, origins } = this.render(this.repo);
    if (!ok) return;
    const refused = this.cluster.refused(experiments);
    this.cluster.sync(experiments);
    for (const [index, { metadata }] of experiments.entries())
      if (!refused.includes(metadata.name)) this.deployed.set(metadata.name, origins[index]);
  }

  private liveOrigins() {
    return this.cluster.names.map((name) => this.deployed.get(name));
  }

  private remembered(repo, sweep) {
    if (this.memory !== '--keep') return repo.made[keyOf(sweep)];
    return this.liveOrigins().find((origin) => keyOf(origin.sweep) === keyOf(sweep));
  }

  /** The one rule: the same source keeps its name and spec, and a changed one is hydrated anew. */
  private render(repo, options = {}, forgotten = undefined) {
    const { context, cluster, memory } = this;
    const origins = Object.keys(repo.files).map((name) => {
      const sweep = repo.sweeps[name];
      const known = name === forgotten ? undefined : this.remembered(repo, sweep);
      return known ?? { sweep, config: repo.config, context };
    });
    const models = origins.map((origin) => deliveredBy(origin));
    const expected = models.filter(Boolean);
    // Only the cluster can show that an Experiment is live.
    const edited = expected.filter(({ metadata }) => !metadata.name.startsWith(forgotten));
    const refused = memory === '--keep' ? cluster.refused(edited) : [];
    const result = runTool(repo, context, { ...ROUTES[memory].options(repo, cluster), ...options });

    const isDue = refused.length === 0 && !models.includes(undefined);
    assert.is(result.ok, isDue, JSON.stringify(result.problems));
    if (isDue) deepStrictEqual(result.experiments.map(nameAndSpec), expected.map(nameAndSpec));
    for (const [index, delivered] of result.experiments.entries()) {
      const { metric, tag } = repo.sweeps[Object.keys(repo.files)[index]];
      assert.is(podOf(delivered).spec.containers[0].image, imageOf(tag));
      assert.is(delivered.spec.objective.objectiveMetricName, metric);
    }
    return { ...result, origins, expected, isWhole: !models.includes(undefined) };
  }

  /** `check --against` the cluster, on the last commit. */
  private judge() {
    const { repo, cluster, context, seen } = this;
    const { origins, expected, isWhole } = this.render(repo);
    if (!isWhole) return;
    const { problems } = runTool(repo, context, {
      ...ROUTES[this.memory].options(repo, cluster),
      against: listing(cluster.listing()),
      isCheck: true,
    });
    const refused = cluster.refused(expected).sort();
    const pruned = cluster.prunedWhileRunning(expected).sort();
    // A finding names an Experiment as its file does.
    const stems = (names) => names.map((name) => name.split('-')[0]);
    assert.equal(stems(objectsOf(problems, 'live-experiment-changed')), stems(refused));
    assert.equal(objectsOf(problems, 'running-sweep-pruned'), pruned);

    const ofPods = problems.filter(({ code }) => !/^(?:live-exp|running-sweep)/.test(code));
    for (const origin of origins) {
      const codes = ofPods.flatMap(({ file, code }) => (file === origin.sweep.name ? code : []));
      // Under `wrap` the cluster's proxies are classic, and a hang beside one of those has its own code.
      const isClassic =
        origin.config.istio?.mode === 'ignore' && repo.config.istio?.mode === 'wrap';
      const due = codesIfNew(origin, context)?.map((code) =>
        isClassic && code === 'collector-waits-forever' ? 'proxy-never-quits' : code,
      );
      if (due) assert.equal(codes.sort(), due);
      seen.doomed += Number(due?.length > 0 && origin.config !== repo.config);
      seen.kept += Number(origin.config !== repo.config);
    }
    seen.refused += refused.length;
    seen.pruned += pruned.length;
  }
}

/** Undefined if the tool refuses to hydrate it. */
function deliveredBy({ sweep, config, context }) {
  if (config === UNHYDRATED) return objectsIn(toYaml(sourceOf(sweep)))[0];
  return asNew(sweep, config, context).experiments[0];
}

/** What `check` would say today of the same pod, were it new. Undefined if nothing makes that pod today. */
function codesIfNew(origin, context) {
  const { spec } = deliveredBy(origin);
  const ports = podOf({ spec }).metadata?.annotations?.[
    'traffic.sidecar.istio.io/excludeOutboundPorts'
  ];
  // Left to itself, the route would follow the context.
  const collector = { route: ports ? 'direct' : 'auto', ...origin.config.collector };
  const today = asNew(origin.sweep, { ...origin.config, collector }, context);
  const isSamePod = !today.ok || JSON.stringify(today.experiments[0].spec) === JSON.stringify(spec);
  return isSamePod ? today.problems.map(({ code }) => code).sort() : undefined;
}
