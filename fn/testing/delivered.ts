/** What a render says of an input, and what it would hand to the cluster even where a finding stops it. */
import { loadConfig, readConfigFile } from '../config/load';
import { Failure } from '../findings/finding';
import { render } from '../index';
import { deliversPolicy, findPolicyInEffect } from '../inventory/policy';
import { webhookCollectorSetup } from '../katib/collector-setup';
import { katibWebhooks } from '../katib/install';
import { objectsIn } from '../krm/stream';
import { buildPreview } from '../preview';
import { hydrate } from '../stages';
import { resultOrError } from '../text/error';
import { configText, NOTHING_LIVE } from './builders';
import { toYaml } from './second-reader';

function configOf(spec, set = {}) {
  const settings = Object.entries(set).map(([key, value]) => ({ key, value, place: {} }));
  return loadConfig(readConfigFile({ name: 'config', text: configText(spec) }), settings);
}

const textOf = (objects) => (typeof objects === 'string' ? objects : toYaml(...objects));

/** The findings of a case's input, which may have a `config`, a `set` and a `keep` beside its `objects`. */
export function findingsIn({ objects, config = {}, set, keep = NOTHING_LIVE }) {
  return render(textOf(objects), { config: configText(config), set, keep }).findings;
}

/**
 * Each Experiment's pods as Katib makes them, and what decides which webhooks see them. They are
 * previewed without the config, so a setting counts only by what it has written. Undefined for an
 * input that is refused before any pod is made.
 */
export function deliveredBy({ objects, config = {}, set, keep = NOTHING_LIVE }) {
  const outcome = resultOrError(Failure, () =>
    hydrate(objectsIn([{ name: 'input', text: textOf(objects) }]), configOf(config, set), {
      context: [],
      keep: [{ name: 'keep', inputs: [{ name: 'keep', text: keep }] }],
      isConfigured: true,
    }),
  );
  if (outcome instanceof Failure) return undefined;
  const { inventory, config: loaded } = outcome.run;
  const trials = inventory.experiments.map((experiment) => {
    const { job, pods = [] } = buildPreview(experiment, inventory, configOf({})) ?? {};
    // A preview has no pods for a pipeline, whose collector is then only here.
    const { metricsCollectorSpec } = inventory.current(experiment).spec;
    return { job, pods: pods.map(({ value }) => value), metricsCollectorSpec };
  });
  return {
    trials,
    // These two also make the pods of Experiments that are not in the input.
    policy: deliversPolicy(inventory, loaded) && findPolicyInEffect(inventory, loaded),
    collectorWaits: webhookCollectorSetup('StdOut', inventory).waitAll !== false,
    namespaces: inventory.ofKind('', 'Namespace').map((one) => inventory.labelsOf(one)),
    webhooks: katibWebhooks(inventory).map(({ resource }) => inventory.current(resource).webhooks),
  };
}
