/**
 * The KatibHydrateLock: a memory for routes that start from source and take no options. Each
 * Experiment is one line of JSON, so that no kustomize transformer finds a name, a label or an image
 * in it, and git merges by Experiment.
 */
import { API_VERSION } from '../config/schema';
import { fail } from '../findings/finding';
import { KATIB_NAMESPACE_LABEL } from '../katib/labels';
import type { StoredResource } from '../krm/stored-resource';
import { asText, at, isAbsent, mapAt, parseJson, stringAt } from '../text/json';
import { unicodeEscape } from '../text/scalars';
import { RECORD_ANNOTATION, RECORD_PATH } from '../undo/record';
import { withoutCounts } from '../undo/source-hash';
import type { Remembered } from './origin';

export const LOCK_KIND = 'KatibHydrateLock';
export const LOCK_TITLE = 'the lock';

const HEAD = `# Written by \`katib-hydrate lock\`: the Experiments that are live, and so must not change.
# After a git conflict, run: katib-hydrate lock FILE -o FILE
apiVersion: ${API_VERSION}
kind: ${LOCK_KIND}
metadata:
  name: katib-hydrate
  annotations:
    config.kubernetes.io/local-config: "true"
experiments:
`;

export function isLock({ kind }: StoredResource): boolean {
  return kind === LOCK_KIND;
}

/** The same Experiments give the same text, in any order. */
export function lockText(experiments: readonly Remembered[]): string {
  const lines = experiments.map((experiment) => {
    // YAML takes some characters for line breaks, or refuses them, where JSON does not.
    const json = JSON.stringify(entryOf(experiment)).replace(/[^ -~]/g, unicodeEscape);
    return `  - '${json.replaceAll("'", "''")}'\n`;
  });
  return HEAD + [...new Set(lines)].sort().join('');
}

function entryOf({ name, namespace, stored }: Remembered): object {
  const optOut = at(stored, 'metadata', 'labels', KATIB_NAMESPACE_LABEL);
  const record = at(stored, ...RECORD_PATH);
  return {
    metadata: {
      namespace,
      name,
      creationTimestamp: stringAt(stored, 'metadata', 'creationTimestamp'),
      labels: optOut && { [KATIB_NAMESPACE_LABEL]: optOut },
      annotations: record && { [RECORD_ANNOTATION]: record },
    },
    spec: withoutCounts(mapAt(stored, 'spec')),
  };
}

export function experimentsIn(lock: StoredResource): Remembered[] {
  const refuse = (problem: string, ...path: (string | number)[]) =>
    fail('invalid-lock', lock.place(path), { problem });
  if (lock.apiVersion !== API_VERSION) refuse(`its apiVersion is not ${API_VERSION}`, 'apiVersion');
  const entries = at(lock.stored, 'experiments');
  if (isAbsent(entries)) return [];
  if (!Array.isArray(entries)) return refuse('this is not a list', 'experiments');
  return entries.map((entry, index) => {
    const stored = mapAt(parseJson(asText(entry)));
    const name = stringAt(stored, 'metadata', 'name');
    if (name === undefined || !stored.spec)
      return refuse('this is not an Experiment as `lock` writes it', 'experiments', index);
    const namespace = stringAt(stored, 'metadata', 'namespace');
    return { name, namespace, stored, place: () => lock.place(['experiments', index]) };
  });
}
