/** Gives Experiments their new names, as `names.hashSuffix` asks, and updates the fields that refer to them. */
import { KATIB_EXPERIMENT } from '../katib/labels';
import { ownerOf, suggestionName } from '../katib/trial-owner';
import { type Json, listAt, type Path, scalarText, valueAt, walkJson } from '../text/json';
import { NAME_PATH } from '../undo/record';
import { setField, type Transform } from './transform';

/** Each function gives the new name for an old name, or the old name if that does not change. */
interface Renames {
  experiment: (name: string, namespace?: string) => string;
  /** Katib names a Suggestion's PersistentVolumeClaim after the Experiment and its algorithm. */
  claim: (name: string) => string;
}

/** A string in an object. For an item of a list, `key` and `parent` are those of the list. */
interface Field {
  key: string;
  /** The map that has the key. */
  parent: Json | undefined;
  text: string;
}

/** An object whose text has neither of these has no reference to update, and need not be parsed. */
const SIGNS_OF_REFERENCE = ['xperiment', 'claimName'];

/** Matches an Experiment's name in a depends-on annotation, and captures its namespace. */
const EXPERIMENT_IN_DEPENDS_ON = /(?<=kubeflow\.org\/namespaces\/([^/]+)\/Experiment\/)[^,\s]+/g;

export const renameExperiments: Transform = function* ({ inventory, names, kept }) {
  if (names.size === 0) return;
  // Both map `NAMESPACE/OLD_NAME` to the new name.
  const experimentNames = new Map<string, string>();
  const claimNames = new Map<string, string>();
  for (const [experiment, newName] of names) {
    experimentNames.set(keyOf(experiment.name, experiment.namespace), newName);
    const claim = suggestionName(ownerOf(experiment, inventory));
    // A claim in the input is the user's own, and keeps its name.
    if (claim && inventory.named('', 'PersistentVolumeClaim', claim).length === 0) {
      const suffix = claim.slice(experiment.name.length);
      claimNames.set(keyOf(claim, experiment.namespace), newName + suffix);
    }
  }

  for (const resource of inventory.editableAmong(inventory.resources)) {
    if (!SIGNS_OF_REFERENCE.some((sign) => resource.mayContain(sign))) continue;
    const renames: Renames = {
      experiment: (name, namespace = resource.namespace) =>
        findNewName(experimentNames, name, namespace),
      claim: (name) => findNewName(claimNames, name, resource.namespace),
    };
    const object = inventory.current(resource);
    for (const [path, text] of walkJson(object)) {
      if (typeof text !== 'string') continue;
      // The spec of a kept Experiment must not change, and already uses that Experiment's live name.
      if (kept.has(resource) && path[0] === 'spec') continue;
      const renamed = renameReference(fieldAt(object, path, text), renames);
      if (renamed !== text) yield setField(resource, path, renamed);
    }
  }
  for (const [experiment, newName] of names) yield setField(experiment, NAME_PATH, newName);
};

function fieldAt(object: Json, path: Path, text: string): Field {
  const keyDepth = path.findLastIndex((step) => typeof step === 'string');
  return { key: String(path[keyDepth]), parent: valueAt(object, ...path.slice(0, keyDepth)), text };
}

/** Gives a field's text with the new names in it. The text of a field that is not a reference stays as it is. */
function renameReference({ key, parent, text }: Field, renames: Renames): string {
  switch (key) {
    // Katib's label, on an object or in a selector's `matchLabels`.
    case KATIB_EXPERIMENT:
      return renames.experiment(text);
    // The same label in a selector's `matchExpressions`.
    case 'values':
      return valueAt(parent, 'key') === KATIB_EXPERIMENT ? renames.experiment(text) : text;
    // An RBAC rule.
    case 'resourceNames':
      return listAt(parent, 'resources').includes('experiments') ? renames.experiment(text) : text;
    // An object reference.
    case 'name':
      if (valueAt(parent, 'kind') !== 'Experiment') return text;
      return renames.experiment(text, scalarText(valueAt(parent, 'namespace')) || undefined);
    case 'config.kubernetes.io/depends-on':
      return text.replace(EXPERIMENT_IN_DEPENDS_ON, (name, namespace: string) =>
        renames.experiment(name, namespace),
      );
    case 'claimName':
      return renames.claim(text);
    // A mount of the Suggestion's volume, whose first folder is named after the Experiment.
    case 'subPath':
      if (!scalarText(valueAt(parent, 'name')).startsWith('suggestion-volume')) return text;
      return text.replace(/^[^/]+/, (name) => renames.experiment(name));
    default:
      return text;
  }
}

const keyOf = (name: string, namespace = '') => `${namespace}/${name}`;

/** An Experiment that names no namespace may end up in any, so it matches a reference from any namespace. */
function findNewName(
  names: ReadonlyMap<string, string>,
  oldName: string,
  namespace?: string,
): string {
  return names.get(keyOf(oldName, namespace)) ?? names.get(keyOf(oldName)) ?? oldName;
}
