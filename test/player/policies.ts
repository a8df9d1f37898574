/** The admission policy as it is printed, bound to the runs that ask for it, so that stock ones run beside them. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { policy } from '../../fn/index';
import { configText } from '../../fn/testing/builders';
import { ROOT } from '../../fn/testing/paths';
import { readAll } from '../../fn/testing/second-reader';
import { ref } from './cluster';
import { KATIB_LABEL } from './run';
import { namespace } from './services';
import { until } from './waiting';

export const CHANGED = 'katib-hydrate.dev/policy';
const BOUND_TO = 'test.katib-hydrate.dev/policy';
const [PROBE] = readAll(readFileSync(join(ROOT, 'examples', 'policy', 'probe.yaml'), 'utf8'));

export class Policies {
  private readonly installed = new Map();

  constructor(
    private readonly cluster,
    private readonly prefix,
  ) {}

  /** The newest version that the cluster serves, if any. */
  async version() {
    for (const version of ['v1', 'v1beta1']) {
      const kind = ref(`admissionregistration.k8s.io/${version}`, 'MutatingAdmissionPolicy');
      if (await this.cluster.pathOf(kind)) return version;
    }
    return undefined;
  }

  /** Gives its printed `text`, and the `labels` that bring a namespace under it. */
  withConfig(spec = {}) {
    const key = JSON.stringify(spec);
    if (!this.installed.has(key))
      this.installed.set(key, this.install(`${this.prefix}-policy-${this.installed.size}`, spec));
    return this.installed.get(key);
  }

  private async install(name, spec) {
    const { cluster } = this;
    const admissionPolicy = await this.version();
    const text = policy({ config: configText({ ...spec, admissionPolicy }) }).output;
    const [printed, binding] = readAll(text);
    const labels = { [BOUND_TO]: name };
    const matchResources = { namespaceSelector: { matchLabels: labels } };
    const objects = [
      { ...printed, metadata: { name } },
      { ...binding, metadata: { name }, spec: { policyName: name, matchResources } },
    ];
    const home = namespace(name, { ...KATIB_LABEL, ...labels });
    cluster.eventually(() => Promise.all([...objects, home].map(cluster.remove)));
    await cluster.apply(...objects, home);
    const probe = () =>
      cluster.request('POST', `/api/v1/namespaces/${name}/pods?dryRun=All`, PROBE);
    await until('the policy to be active', async () => (await probe()).body.includes(CHANGED), 500);
    await cluster.remove(home);
    return { text, labels };
  }
}
