/** Gives Experiments their new names, and has what refers to them follow. */
import { KATIB_EXPERIMENT } from '../katib/labels';
import { ownerOf, suggestionName } from '../katib/trial-owner';
import type { Resource } from '../krm/resource';

import { asText, at, type Json, listAt, type Path } from '../text/json';
import { NAME_PATH } from '../undo/record';
import type { Patch, Transform } from './transform';

/** Each gives the new name for an old one, or the old one if it stays. */
interface Renames {
  experiment: (name: string, namespace?: string) => string;
  /** Katib names a claim and a Service after the Experiment and its algorithm. */
  suggestion: (name: string) => string;
}

interface Field {
  /** The last key of its path, and the map that has that key. */
  key: string;
  holder: Json;
  text: string;
}

/** Each row gives the new text of a field that is such a reference. */
const REFERENCES: ((field: Field, renames: Renames) => string | false)[] = [
  ({ key, holder, text }, { experiment }) =>
    (key === KATIB_EXPERIMENT ||
      (key === 'values' && at(holder, 'key') === KATIB_EXPERIMENT) ||
      (key === 'resourceNames' && listAt(holder, 'resources').includes('experiments'))) &&
    experiment(text),
  ({ key, holder, text }, { experiment }) =>
    key === 'name' &&
    at(holder, 'kind') === 'Experiment' &&
    experiment(text, asText(at(holder, 'namespace')) || undefined),
  ({ key, text }, { experiment }) =>
    key === 'config.kubernetes.io/depends-on' &&
    text.replace(
      /(?<=kubeflow\.org\/namespaces\/([^/]+)\/Experiment\/)[^,\s]+/g,
      (name, namespace: string) => experiment(name, namespace),
    ),
  ({ key, text }, { suggestion }) => key === 'claimName' && suggestion(text),
  ({ key, holder, text }, { experiment }) =>
    key === 'subPath' &&
    asText(at(holder, 'name')).startsWith('suggestion-volume') &&
    text.replace(/^[^/]+/, (name) => experiment(name)),
];

/** An object with none of these words has no reference, and need not be parsed. */
const HINTS = ['xperiment', 'claimName'];

export const renameExperiments: Transform = function* ({ inventory, names, kept }) {
  if (names.size === 0) return;
  const [experiments, suggestions] = [new Names(), new Names()];
  for (const [resource, name] of names) {
    experiments.add(resource.name, resource.namespace, name);
    const claim = suggestionName(ownerOf(resource, inventory));
    // A claim in the input is the user's own, and keeps its name.
    if (claim && inventory.named('', 'PersistentVolumeClaim', claim).length === 0)
      suggestions.add(claim, resource.namespace, name + claim.slice(resource.name.length));
  }

  for (const resource of inventory.active(inventory.resources)) {
    if (!HINTS.some((words) => resource.mentions(words))) continue;
    const renames: Renames = {
      experiment: (name, namespace = resource.namespace) => experiments.get(name, namespace),
      suggestion: (name) => suggestions.get(name, resource.namespace),
    };
    for (const [path, field] of fieldsIn(inventory.current(resource), [], '', null)) {
      // A kept spec may not change, and has its own name in it already.
      if (kept.has(resource) && path[0] === 'spec') continue;
      const text = REFERENCES.map((rule) => rule(field, renames)).find(Boolean);
      if (text && text !== field.text) yield setting(resource, path, text);
    }
  }
  for (const [resource, name] of names) yield setting(resource, NAME_PATH, name);
};

function setting(resource: Resource, path: Path, text: string): Patch {
  return {
    resource,
    edit: (editor) => {
      editor.set(path, text);
    },
  };
}

/** New names by old name and namespace. */
class Names {
  private readonly names = new Map<string, string>();

  add(old: string, namespace = '', name = old): void {
    this.names.set(`${namespace}/${old}`, name);
  }

  get(old: string, namespace = ''): string {
    return this.names.get(`${namespace}/${old}`) ?? this.names.get(`/${old}`) ?? old;
  }
}

function* fieldsIn(value: Json, path: Path, key: string, holder: Json): Iterable<[Path, Field]> {
  if (typeof value === 'string') yield [path, { key, holder, text: value }];
  else if (Array.isArray(value))
    for (const [index, item] of value.entries())
      yield* fieldsIn(item, [...path, index], key, holder);
  else if (typeof value === 'object' && value !== null)
    for (const [step, item] of Object.entries(value))
      yield* fieldsIn(item, [...path, step], step, value);
}
