import { fail } from '../findings/finding';
import type { Resource } from '../krm/resource';
import { SCRIPT_NAME } from '../scripts/shell';
import { embeddedMap } from '../text/embedded';
import { at, type Json, type Path } from '../text/json';

/** Refuses a generated command that undoing has not taken out: a copy, or one whose record is gone. */
export function refuseLeftovers(resource: Resource): void {
  const mayHoldTemplates = resource.is('', 'ConfigMap') || resource.group === 'kubeflow.org';
  const path =
    mayHoldTemplates && resource.mentions(SCRIPT_NAME)
      ? generatedCommandIn(resource.source, [])
      : undefined;
  if (path) fail('generated-text-unrecorded', resource.place(path), {});
}

function generatedCommandIn(value: Json, path: Path): Path | undefined {
  if (typeof value === 'string') {
    const document =
      path[0] === 'data' && value.includes(SCRIPT_NAME) ? embeddedMap(value) : undefined;
    // A template has no name. What has one is a whole manifest, stored here for some other purpose.
    return document && at(document, 'metadata', 'name') === undefined
      ? generatedCommandIn(document, path)
      : undefined;
  }
  if (typeof value !== 'object' || value === null) return undefined;
  if (path.at(-1) === 'command' && at(value, 3) === SCRIPT_NAME) return path;
  for (const [step, item] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    const found = generatedCommandIn(item, [...path, step]);
    if (found) return found;
  }
  return undefined;
}
