import { type Json, type JsonMap, listAt, mapAt, stringAt, valueAt } from '../text/json';

/** Whether a Kubernetes label selector matches some labels. An empty selector matches any. */
export function matchesSelector(selector: Json | undefined, labels: JsonMap): boolean {
  const hasLabels = Object.entries(mapAt(selector, 'matchLabels')).every(
    ([key, value]) => valueAt(labels, key) === value,
  );
  const expressions = listAt(selector, 'matchExpressions');
  return hasLabels && expressions.every((expression) => matchesExpression(expression, labels));
}

function matchesExpression(expression: Json, labels: JsonMap): boolean {
  const label = valueAt(labels, stringAt(expression, 'key') ?? '');
  const exists = label !== undefined;
  const isListed = exists && listAt(expression, 'values').includes(label);
  switch (stringAt(expression, 'operator')) {
    case 'In':
      return isListed;
    case 'NotIn':
      return !isListed;
    case 'Exists':
      return exists;
    case 'DoesNotExist':
      return !exists;
    default:
      return false;
  }
}
