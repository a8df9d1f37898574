import { withoutEffects } from '../findings/causes';
import { SEVERITIES } from '../findings/entry';
import { type Finding, showObject } from '../findings/finding';
import type { StoredResource } from '../krm/stored-resource';
import { settingsOf } from './annotations';
import type { Config } from './config';
import { configOf } from './object-config';

/**
 * Applies `findings.suppress` and `findings.strict`, as they hold for each finding's object. The
 * gravest come first, since kpt cuts its list short.
 */
export function shownFindings(
  findings: readonly Finding[],
  config: Config,
  resources: readonly StoredResource[],
): Finding[] {
  const own = new Map(
    resources
      .filter((resource) => !config.revert && !resource.isLocal && settingsOf(resource).length > 0)
      .map((resource) => [keyOf(resource.place()), configOf(resource, config)]),
  );
  const optionsOf = (found: Finding) => (own.get(keyOf(found)) ?? config).findings;
  // What --force drops is always said, and never stands in its way.
  const isFixed = ({ severity, code }: Finding) =>
    severity === 'error' || code === 'generated-text-dropped';
  const shown = withoutEffects(
    findings.filter((found) => isFixed(found) || !optionsOf(found).suppress.includes(found.code)),
  ).map((found): Finding =>
    found.severity === 'warning' &&
    !isFixed(found) &&
    !found.isRemembered &&
    optionsOf(found).strict
      ? { ...found, severity: 'error' }
      : found,
  );
  return SEVERITIES.flatMap((grade) => shown.filter(({ severity }) => severity === grade));
}

function keyOf({ file, object }: Pick<Finding, 'file' | 'object'>): string | undefined {
  return object && `${file ?? ''} ${showObject(object)}`;
}
