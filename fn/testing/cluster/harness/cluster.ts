import { injectProxy } from '../../models/istio';
import { EXPERIMENT_LABEL, trialOf } from '../../models/katib';
import { mutatePod } from '../../models/webhook';
import { hydrate } from './hydrate';
import { PROXY_IMAGE } from './images';
import { experiment } from './manifests';
import { NODE_ADDRESS } from './node';
import { RunningTrial } from './running-trial';
import { DB_MANAGER, DB_MANAGER_HOST } from './services';

/** Options for the injector's model, by the kind of proxy that the cluster gives. */
const MESHES = {
  none: { namespaceLabels: { 'istio-injection': 'disabled' } },
  classic: { nativeSidecars: 'unsupported' },
  native: { nativeSidecars: 'optIn' },
  nativeByDefault: { nativeSidecars: 'default' },
};

const ofKind = (objects, wanted) => objects.find(({ kind }) => kind === wanted);

let named = 0;
export const newName = (prefix) => `${prefix}-${++named}`;

/** One scenario's view of the node. It plays Katib's controller and both admission webhooks. */
export class Cluster {
  readonly trials: RunningTrial[] = [];

  constructor(
    readonly node,
    private readonly recordOf,
  ) {}

  /**
   * Makes an Experiment from the options, hydrates it under `config` if there is one, and starts a
   * trial of it. With `hydrateTrial`, the Trial is made first and is hydrated beside its Experiment.
   */
  async start(options) {
    const { config, earlyStoppingRules, hydrateTrial } = options;
    const source = experiment(newName('search'), options);
    const trialFrom = (from) => trialOf(from, { name: newName('trial'), earlyStoppingRules });
    const input = hydrateTrial ? [source, trialFrom(source)] : [source];
    const output = config ? await hydrate(input, config) : input;
    return this.startTrial(
      ofKind(output, 'Trial') ?? trialFrom(ofKind(output, 'Experiment')),
      options,
    );
  }

  /**
   * Options: `proxy` (a key of MESHES) and its `proxyEnv`; `webhook`, the model's options or false;
   * `jobOf`, which plays an operator; `afterAdmission`, an edit to the pod; `refusals`, by the database.
   */
  async startTrial(trial, options = Object.create(null)) {
    const { proxy = 'none', proxyEnv = {}, webhook = {}, refusals = 0 } = options;
    const job = structuredClone(options.jobOf?.(trial.spec.runSpec) ?? trial.spec.runSpec);
    const env = Object.entries(proxyEnv).map(([name, value]) => ({ name, value: String(value) }));

    // The API server calls webhooks in the order of their names: Istio's, then Katib's.
    let pod = injectProxy(job.spec.template, { ...MESHES[proxy], image: PROXY_IMAGE, env });
    if (webhook) pod = mutatePod(pod, trial, { dbManager: DB_MANAGER, ...webhook });
    options.afterAdmission?.(pod);

    // The node has no DNS.
    const { name, namespace, labels } = trial.metadata;
    const hostnames = [DB_MANAGER_HOST, `${labels[EXPERIMENT_LABEL]}-random.${namespace}`];
    pod.spec.hostAliases = [{ ip: NODE_ADDRESS, hostnames }];
    job.spec.template = pod;

    const record = Object.assign(this.recordOf(name), { toRefuse: refusals });
    const path = `/apis/batch/v1/namespaces/${namespace}/jobs?fieldValidation=Strict`;
    const running = new RunningTrial(this.node, await this.node.api('POST', path, job), record);
    this.trials.push(running);
    return running;
  }
}
