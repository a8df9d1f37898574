/** The config as it holds for one object: the run's, with the object's own settings on top. */
import { fail } from '../findings/finding';
import type { StoredResource } from '../krm/stored-resource';
import { at, isAbsent } from '../text/json';
import { settingsOf } from './annotations';
import type { Config } from './config';
import { withSettings } from './load';

const isExperiment = (resource: StoredResource) => resource.is('kubeflow.org', 'Experiment');
const holdsTemplate = (resource: StoredResource) =>
  resource.is('', 'ConfigMap') ||
  resource.is('kubeflow.org', 'Trial') ||
  (isExperiment(resource) && isAbsent(at(resource.stored, 'spec', 'trialTemplate', 'configMap')));

/** The first row whose keys match says which objects a setting has a meaning for. */
const SCOPES: { keys: RegExp; fits: (resource: StoredResource) => boolean; belongs: string }[] = [
  { keys: /^(?:undoRecord|findings)\b/, fits: () => true, belongs: '' },
  { keys: /^names\b/, fits: isExperiment, belongs: 'on an Experiment' },
  {
    keys: /^(?:istio|collector(?!\.waitAllProcesses)|arguments|entrypoints|sidecars|jobKinds|webhooks\.trialPods)\b/,
    fits: holdsTemplate,
    belongs: 'on the Experiment, Trial or ConfigMap that holds the trial template',
  },
];

export function configOf(resource: StoredResource, config: Config): Config {
  const settings = settingsOf(resource);
  if (settings.length === 0) return config;
  const own = withSettings(config, settings);
  for (const { key, place } of settings.filter(({ isShort }) => !isShort)) {
    const scope = SCOPES.find(({ keys }) => keys.test(key));
    if (scope?.fits(resource)) continue;
    const problem = `${key} has no meaning for this object; it belongs ${scope?.belongs ?? 'in the config'}`;
    fail('invalid-annotation', place, { problem });
  }
  // To silence one more finding on an object should not bring back those that the config silences.
  const suppress = [...config.findings.suppress, ...own.findings.suppress];
  return { ...own, findings: { ...own.findings, suppress } };
}
