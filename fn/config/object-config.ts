/** The config as it holds for one object: the run's, with the object's own settings on top. */
import { fail } from '../findings/finding';
import type { Resource } from '../krm/resource';
import { at, isAbsent, type Path } from '../text/json';
import { SET_ANNOTATION } from './annotations';
import type { Config } from './config';
import { withSettings } from './load';
import type { Setting } from './settings';

export const SET_PATH: Path = ['metadata', 'annotations', SET_ANNOTATION];

const isExperiment = (resource: Resource) => resource.is('kubeflow.org', 'Experiment');
const holdsTemplate = (resource: Resource) =>
  resource.is('', 'ConfigMap') ||
  resource.is('kubeflow.org', 'Trial') ||
  (isExperiment(resource) && isAbsent(at(resource.stored, 'spec', 'trialTemplate', 'configMap')));

/** The first row whose keys match says which objects a setting has a meaning for. */
const SCOPES: { keys: RegExp; fits: (resource: Resource) => boolean; belongs: string }[] = [
  { keys: /^(?:undoRecord|findings)\b/, fits: () => true, belongs: '' },
  { keys: /^names\b/, fits: isExperiment, belongs: 'on an Experiment' },
  {
    keys: /^(?:istio|collector(?!\.waitAllProcesses)|arguments|entrypoints|sidecars|jobKinds|webhooks\.trialPods)\b/,
    fits: holdsTemplate,
    belongs: 'on the Experiment, Trial or ConfigMap that holds the trial template',
  },
];

/** The `KEY=VALUE` lines of an object's annotation. */
export function settingsOf(resource: Resource): Setting[] {
  if (resource.annotation(SET_ANNOTATION) === undefined) return [];
  const text = at(resource.stored, ...SET_PATH) ?? '';
  const place = resource.place(SET_PATH);
  if (typeof text !== 'string')
    return fail('invalid-annotation', place, {
      problem: 'This must be a string of KEY=VALUE lines',
    });
  const lines = text.split('\n').map((line) => line.trim());
  return lines
    .filter((line) => line !== '' && !line.startsWith('#'))
    .map((line) => {
      const [, key, value = ''] = /^([^=\s]+)=(.*)$/.exec(line) ?? [];
      if (key !== undefined) return { key, value, place };
      const problem = `Each line must be KEY=VALUE, not ${JSON.stringify(line)}`;
      return fail('invalid-annotation', place, { problem });
    });
}

export function configOf(resource: Resource, config: Config): Config {
  const settings = settingsOf(resource);
  if (settings.length === 0) return config;
  const own = withSettings(config, settings);
  for (const { key, place } of settings) {
    const scope = SCOPES.find(({ keys }) => keys.test(key));
    if (scope?.fits(resource)) continue;
    const problem = `${key} has no meaning for this object; it belongs ${scope?.belongs ?? 'in the config'}`;
    fail('invalid-annotation', place, { problem });
  }
  // To silence one more finding on an object should not bring back those that the config silences.
  const suppress = [...config.findings.suppress, ...own.findings.suppress];
  return { ...own, findings: { ...own.findings, suppress } };
}
