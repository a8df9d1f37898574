import { withoutExplainedFindings } from '../findings/causes';
import { SEVERITIES } from '../findings/entry';
import { type Finding, formatObject } from '../findings/finding';
import type { StoredResource } from '../krm/stored-resource';
import { readObjectSettings } from './annotations';
import type { Config } from './config';
import { configForObject } from './object-config';

/**
 * Applies `findings.suppress` and `findings.strict`, as they hold for each finding's object. Errors come
 * first and infos last, because kpt cuts a long list of results short.
 */
export function findingsToShow(
  findings: readonly Finding[],
  config: Config,
  resources: readonly StoredResource[],
): Finding[] {
  const configByObject = readObjectConfigs(resources, config);
  const optionsFor = (found: Finding) => (configByObject.get(objectKey(found)) ?? config).findings;

  const isSuppressed = (found: Finding) =>
    isAdjustable(found) && optionsFor(found).suppress.includes(found.code);
  const applyStrict = (found: Finding): Finding => {
    if (found.severity !== 'warning' || !isAdjustable(found)) return found;
    // A live Experiment cannot be changed, so a warning about it must not stop the render.
    if (found.isRemembered) return found;
    return optionsFor(found).strict ? { ...found, severity: 'error' } : found;
  };

  const shown = withoutExplainedFindings(findings.filter((found) => !isSuppressed(found))).map(
    applyStrict,
  );
  return SEVERITIES.flatMap((severity) => shown.filter((found) => found.severity === severity));
}

/**
 * Whether the config may hide a finding or make it an error. An error is always shown. So is what `--force`
 * has dropped, and that finding must not become an error, or `--force` would fail.
 */
function isAdjustable({ severity, code }: Finding): boolean {
  return severity !== 'error' && code !== 'generated-text-dropped';
}

/** Gives the config of each object that has settings of its own, by its `objectKey`. A revert reads no such settings. */
function readObjectConfigs(
  resources: readonly StoredResource[],
  config: Config,
): Map<string | undefined, Config> {
  if (config.revert) return new Map();
  return new Map(
    resources
      .filter((resource) => !resource.isLocal && readObjectSettings(resource).length > 0)
      .map((resource) => [objectKey(resource.place()), configForObject(resource, config)]),
  );
}

function objectKey({ file, object }: Pick<Finding, 'file' | 'object'>): string | undefined {
  return object && `${file ?? ''} ${formatObject(object)}`;
}
