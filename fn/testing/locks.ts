/** The `lock` command and `kubectl get`, without a process for either. */
import * as assert from 'uvu/assert';
import { findingFromError } from '../findings/finding';
import { readStream, objectsIn as resourcesIn } from '../krm/stream';
import { formatLock } from '../memory/lock';
import { updatedLock } from '../memory/lock/update';
import { objectsIn, toYaml } from './second-reader';

export const EMPTY_LOCK = formatLock({ entries: [], scripts: new Map() });

/** `replaced` is the text of the file that `-o` names. */
export function locking(text, { replaced = '', context = '' } = {}) {
  try {
    const { lock, findings } = updatedLock({
      manifests: readStream([{ name: 'input', text }]).manifests,
      replaced: resourcesIn([{ name: 'lock.yaml', text: replaced }]),
      readSources: () => resourcesIn([{ name: 'context', text: context }]),
    });
    return { output: formatLock(lock), findings };
  } catch (error) {
    return { output: '', findings: [findingFromError(error)] };
  }
}

/** The text of a lock that has to succeed. */
export function lockOf(text, options = {}) {
  const { output, findings } = locking(text, options);
  assert.ok(output, JSON.stringify(findings));
  return output;
}

/** The Experiments of a stream as a cluster would list them, but for Katib's defaults. */
export function fromCluster(text, state = 'Running') {
  const items = objectsIn(text)
    .filter(({ kind }) => kind === 'Experiment')
    .map((object, index) => ({
      ...object,
      metadata: { ...object.metadata, uid: `uid-${index}` },
      status: { conditions: [{ type: state, status: 'True' }] },
    }));
  return toYaml({ apiVersion: 'v1', kind: 'List', items });
}
