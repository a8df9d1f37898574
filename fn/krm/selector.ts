import { at, type Json, type JsonMap, listAt, mapAt, stringAt } from '../text/json';

/** Whether a Kubernetes label selector matches. An empty one matches all. */
export function selects(selector: Json | undefined, labels: JsonMap): boolean {
  const holds = (term: Json) => {
    const label = at(labels, stringAt(term, 'key') ?? '');
    const isListed = label !== undefined && listAt(term, 'values').includes(label);
    const exists = label !== undefined;
    const verdicts = { In: isListed, NotIn: !isListed, Exists: exists, DoesNotExist: !exists };
    return at(verdicts, stringAt(term, 'operator') ?? '') === true;
  };
  const hasLabels = Object.entries(mapAt(selector, 'matchLabels')).every(
    ([key, value]) => at(labels, key) === value,
  );
  return hasLabels && listAt(selector, 'matchExpressions').every(holds);
}
