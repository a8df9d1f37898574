/** The config for one object: the run's config, overridden by the settings in the object's annotations. */
import { fail } from '../findings/finding';
import type { StoredResource } from '../krm/stored-resource';
import { isAbsent, valueAt } from '../text/json';
import { readObjectSettings } from './annotations';
import type { Config } from './config';
import { withSettings } from './load';

const isExperiment = (resource: StoredResource) => resource.is('kubeflow.org', 'Experiment');
const holdsTemplate = (resource: StoredResource) =>
  resource.is('', 'ConfigMap') ||
  resource.is('kubeflow.org', 'Trial') ||
  (isExperiment(resource) &&
    isAbsent(valueAt(resource.stored, 'spec', 'trialTemplate', 'configMap')));

interface Scope {
  keys: RegExp;
  /** Whether these settings have a meaning for an object. */
  fits: (resource: StoredResource) => boolean;
  /** Where they belong, in words that follow "it belongs". */
  belongs: string;
}

/** The first row whose `keys` match a setting applies. A setting that matches no row belongs in the config only. */
const SCOPES: Scope[] = [
  { keys: /^(?:undoRecord|findings)\b/, fits: () => true, belongs: 'on any object' },
  { keys: /^names\b/, fits: isExperiment, belongs: 'on an Experiment' },
  {
    keys: /^(?:istio|collector(?!\.waitAllProcesses)|arguments|entrypoints|sidecars|jobKinds|webhooks\.trialPods)\b/,
    fits: holdsTemplate,
    belongs: 'on the Experiment, Trial or ConfigMap that holds the trial template',
  },
];

export function configForObject(resource: StoredResource, config: Config): Config {
  const settings = readObjectSettings(resource);
  if (settings.length === 0) return config;
  const own = withSettings(config, settings);
  for (const { key, place, isShorthand } of settings) {
    if (isShorthand) continue;
    const scope = SCOPES.find(({ keys }) => keys.test(key));
    if (scope?.fits(resource)) continue;
    const problem = `${key} has no meaning for this object; it belongs ${scope?.belongs ?? 'in the config'}`;
    fail('invalid-annotation', place, { problem });
  }
  // An object's list of suppressed findings adds to the config's list, and does not replace it.
  const suppress = [...config.findings.suppress, ...own.findings.suppress];
  return { ...own, findings: { ...own.findings, suppress } };
}
