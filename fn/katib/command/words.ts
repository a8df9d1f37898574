/**
 * Predicts the items of a container's command line at run time, when Katib has filled in the trial
 * parameters and Kubernetes has expanded each `$(VARIABLE)`. An item in that state is called a word.
 */
import { type Json, type JsonMap, valueAt } from '../../text/json';
import { KATIB_TRIAL } from '../labels';
import { PLACEHOLDER, SAMPLE_NAME, type SampleValuesOf } from '../parameters';

export const TRIAL_NAME_VARIABLE = 'KATIB_TRIAL_NAME';
/** The `env` entry for the trial's name, as Katib's webhook writes it. */
export const TRIAL_NAME_DEFINITION = labelVariable(TRIAL_NAME_VARIABLE, KATIB_TRIAL);

/** An `env` entry that holds one of the pod's labels. Its value is empty if the pod lacks the label. */
export function labelVariable(name: string, label: string): JsonMap {
  return { name, valueFrom: { fieldRef: { fieldPath: `metadata.labels['${label}']` } } };
}

/** What Kubernetes expands in a command: `$(NAME)`, and `$$`, which is an escaped dollar sign. */
const VARIABLE_REFERENCE = /\$\$|\$\(([A-Za-z_][\w.-]*)\)/g;
/** A private-use character that marks where a word gets text that is filled in later. */
export const VALUE_MARKER = '\u{e000}';

/**
 * A variable whose value is unknown. Callers put it in place of a reference that the job's operator
 * fills in, such as Argo's `{{inputs.parameters.rate}}`.
 */
export const UNKNOWN_VARIABLE = '$(LATE_VALUE)';

export interface Word {
  /** The text after Kubernetes' expansion, with a marker for each parameter or unknown variable. */
  text: string;
  /** Samples of the values that can take the place of those markers. */
  values: string[];
  /** Some marker stands for a value of which nothing is known. */
  hasUnknownValues: boolean;
}

/** Predicts what one item of `command` or `args` becomes, given the container's `env`. */
export function predictWord(item: string, env: readonly Json[], valuesOf: SampleValuesOf): Word {
  const word: Word = { text: item, values: [], hasUnknownValues: false };
  if (!item.includes('$')) return word;
  const addMarker = (values: string[] | undefined) => {
    if (values === undefined) word.hasUnknownValues = true;
    else word.values = word.values.concat(values);
    return VALUE_MARKER;
  };
  const expanded = item.replace(VARIABLE_REFERENCE, (reference, name: string | undefined) => {
    if (name === undefined) return '$';
    const variable = env.findLast((entry) => valueAt(entry, 'name') === name);
    const value = valueAt(variable, 'value');
    if (typeof value === 'string' && !value.includes('$(')) return value;
    if (name === TRIAL_NAME_VARIABLE) return addMarker([SAMPLE_NAME]);
    // Kubernetes leaves a reference to an undefined variable as it is, so `$(date)` reaches the
    // shell. A name in upper case is taken for a variable that is defined somewhere else.
    const isVariable = variable !== undefined || name === name.toUpperCase();
    return isVariable ? addMarker(undefined) : reference;
  });
  word.text = expanded.replace(PLACEHOLDER, (_, name: string) => addMarker(valuesOf(name)));
  return word;
}

/** Whether a shell takes the text as one word, unchanged, without quotes around it. */
export function isShellSafeText(text: string): boolean {
  return /^[\w@%+=:,./^\u{a1}-\u{10ffff}-]+$/u.test(text);
}

/** Whether a shell leaves a word unchanged, whichever values are filled in. */
export function isShellSafe({ text, values, hasUnknownValues }: Word): boolean {
  return !hasUnknownValues && isShellSafeText(text) && values.every(isShellSafeText);
}

/** The variables that a job's operator adds to a container. */
const OPERATOR_VARIABLE = /^(?:RANK|WORLD_SIZE|MASTER_\w+|PET_\w+|TF_CONFIG|JOB_COMPLETION_INDEX)$/;

/**
 * The first variable that an item refers to and that the container does not define, so that an
 * operator or a webhook must add it later.
 */
export function findVariableAddedLater(
  item: string,
  container: Json | undefined,
  env: readonly Json[],
): string | undefined {
  const names = Array.from(item.matchAll(VARIABLE_REFERENCE), ([, name]) => name ?? '');
  return names.find((name) => {
    const isUpperCase = /^[A-Z_][A-Z\d_]*$/.test(name);
    if (!isUpperCase || name === TRIAL_NAME_VARIABLE) return false;
    if (env.some((entry) => valueAt(entry, 'name') === name)) return false;
    // `envFrom` could define any name, so beside it only the operators' known variables count.
    return valueAt(container, 'envFrom') === undefined || OPERATOR_VARIABLE.test(name);
  });
}
