/** Gives Experiments their new names, and has what refers to them follow. */
import { KATIB_EXPERIMENT } from '../katib/labels';
import { ownerOf, suggestionName } from '../katib/trial-owner';
import { asText, at, type Json, listAt, nodesIn } from '../text/json';
import { NAME_PATH } from '../undo/record';
import { setting, type Transform } from './transform';

/** Each gives the new name for an old one, or the old one if it stays. */
interface Renames {
  experiment: (name: string, namespace?: string) => string;
  /** Katib names a claim and a Service after the Experiment and its algorithm. */
  suggestion: (name: string) => string;
}

interface Field {
  /** The last key of its path, and the map that has that key. */
  key: string;
  parent: Json | undefined;
  text: string;
}

/** Each row gives the new text of a field that is such a reference. */
const REFERENCES: ((field: Field, renames: Renames) => string | false)[] = [
  ({ key, parent, text }, { experiment }) =>
    (key === KATIB_EXPERIMENT ||
      (key === 'values' && at(parent, 'key') === KATIB_EXPERIMENT) ||
      (key === 'resourceNames' && listAt(parent, 'resources').includes('experiments'))) &&
    experiment(text),
  ({ key, parent, text }, { experiment }) =>
    key === 'name' &&
    at(parent, 'kind') === 'Experiment' &&
    experiment(text, asText(at(parent, 'namespace')) || undefined),
  ({ key, text }, { experiment }) =>
    key === 'config.kubernetes.io/depends-on' &&
    text.replace(
      /(?<=kubeflow\.org\/namespaces\/([^/]+)\/Experiment\/)[^,\s]+/g,
      (name, namespace: string) => experiment(name, namespace),
    ),
  ({ key, text }, { suggestion }) => key === 'claimName' && suggestion(text),
  ({ key, parent, text }, { experiment }) =>
    key === 'subPath' &&
    asText(at(parent, 'name')).startsWith('suggestion-volume') &&
    text.replace(/^[^/]+/, (name) => experiment(name)),
];

/** An object with none of these words has no reference, and need not be parsed. */
const HINTS = ['xperiment', 'claimName'];

export const renameExperiments: Transform = function* ({ inventory, names, kept }) {
  if (names.size === 0) return;
  const experiments = new Map<string, string>();
  const suggestions = new Map<string, string>();
  for (const [resource, name] of names) {
    experiments.set(keyOf(resource.name, resource.namespace), name);
    const claim = suggestionName(ownerOf(resource, inventory));
    // A claim in the input is the user's own, and keeps its name.
    if (claim && inventory.named('', 'PersistentVolumeClaim', claim).length === 0)
      suggestions.set(keyOf(claim, resource.namespace), name + claim.slice(resource.name.length));
  }

  for (const resource of inventory.active(inventory.resources)) {
    if (!HINTS.some((words) => resource.mentions(words))) continue;
    const renames: Renames = {
      experiment: (name, namespace = resource.namespace) => newName(experiments, name, namespace),
      suggestion: (name) => newName(suggestions, name, resource.namespace),
    };
    const value = inventory.current(resource);
    for (const [path, text] of nodesIn(value)) {
      // A kept spec may not change, and has its own name in it already.
      if (typeof text !== 'string' || (kept.has(resource) && path[0] === 'spec')) continue;
      const depth = path.findLastIndex((step) => typeof step === 'string');
      const field = { key: String(path[depth]), parent: at(value, ...path.slice(0, depth)), text };
      const renamed = REFERENCES.map((rule) => rule(field, renames)).find(Boolean);
      if (renamed && renamed !== text) yield setting(resource, path, renamed);
    }
  }
  for (const [resource, name] of names) yield setting(resource, NAME_PATH, name);
};

const keyOf = (name: string, namespace = '') => `${namespace}/${name}`;

function newName(names: ReadonlyMap<string, string>, old: string, namespace?: string): string {
  return names.get(keyOf(old, namespace)) ?? names.get(keyOf(old)) ?? old;
}
