import { type Finding, showObject } from '../findings/finding';
import type { Resource } from '../krm/resource';
import { SET_ANNOTATION } from './annotations';
import type { Config } from './config';
import { configOf } from './object-config';

/** Applies `findings.suppress` and `findings.strict`, as they hold for each finding's object. */
export function withPolicy(
  findings: readonly Finding[],
  config: Config,
  resources: readonly Resource[],
): Finding[] {
  const own = new Map(
    resources
      .filter((resource) => !config.revert && resource.annotation(SET_ANNOTATION) !== undefined)
      .map((resource) => [keyOf(resource.place()), configOf(resource, config)]),
  );
  return findings.flatMap((found): Finding[] => {
    // What --force drops is always said, and never stands in its way.
    if (found.severity === 'error' || found.code === 'generated-text-dropped') return [found];
    const { suppress, strict } = (own.get(keyOf(found)) ?? config).findings;
    if (suppress.includes(found.code)) return [];
    return [strict && found.severity === 'warning' ? { ...found, severity: 'error' } : found];
  });
}

function keyOf({ file, object }: Pick<Finding, 'file' | 'object'>): string | undefined {
  return object && `${file ?? ''} ${showObject(object)}`;
}
