import { isMap, type JsonMap, listAt } from '../../text/json';

/** Init containers first. */
export function containersOf(pod: JsonMap): JsonMap[] {
  return [...listAt(pod, 'spec', 'initContainers'), ...listAt(pod, 'spec', 'containers')].filter(
    isMap,
  );
}
