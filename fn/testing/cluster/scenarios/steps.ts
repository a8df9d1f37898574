import * as assert from 'uvu/assert';

export const METRIC = 'accuracy=0.9';
export const SUCCESS = { job: 'Complete', exitCode: 0, reports: [[METRIC]] };
export const failure = (exitCode) => ({ job: 'Failed', exitCode, reports: [] });

/** A container whose training is over before anything else in the pod can start. */
export const INSTANT = { command: ['echo', METRIC] };

export const PROXIES = ['none', 'classic', 'native'];

/** The options for a cluster with this kind of proxy, hydrated in the Istio mode that suits it. */
export function hydrated(collectorMode, proxy, config = Object.create(null)) {
  const istio = { mode: proxy === 'classic' ? 'wrap' : 'native', ...config.istio };
  return {
    proxy,
    config: { ...config, istio, collector: { mode: collectorMode, ...config.collector } },
  };
}

/** One group of scenarios from those that `scenariosOf` gives for each item. */
export const forEach = (items, scenariosOf) => Object.assign({}, ...items.map(scenariosOf));

export async function endsAs(trial, expected) {
  assert.equal(await trial.outcome(), expected);
}

/** Training prints the metric and ends, without regard for the collector. */
export async function train(trial, { exitCode = 0, attempt = 1, metric = METRIC } = {}) {
  const training = await trial.training(attempt);
  await training.print(metric);
  training.exit(exitCode);
  return training.started;
}

/** As `train`, but it lasts until the collector has seen it, as the one from Katib's webhook needs. */
export async function trainInSight(trial, { exitCode = 0, attempt = 1, metric = METRIC } = {}) {
  const training = await trial.training(attempt);
  await training.print(metric);
  await trial.logged('collector', metric);
  training.exit(exitCode);
  return training.started;
}
