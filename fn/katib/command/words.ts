/** What can be known at build time of the words that a command will have at run time. */
import { at, type Json, type JsonMap } from '../../text/json';
import { KATIB_TRIAL } from '../labels';
import { PLACEHOLDER, type ValuesOf } from '../parameters';

export const TRIAL_NAME_VARIABLE = 'KATIB_TRIAL_NAME';
/** That variable as Katib's webhook defines it. */
export const TRIAL_NAME_DEFINITION = labelVariable(TRIAL_NAME_VARIABLE, KATIB_TRIAL);

/** A variable that holds one of the pod's labels, or nothing if the pod lacks it. */
export function labelVariable(name: string, label: string): JsonMap {
  return { name, valueFrom: { fieldRef: { fieldPath: `metadata.labels['${label}']` } } };
}

const VARIABLE = /\$\$|\$\(([A-Za-z_][\w.-]*)\)/g;
/** Stands in a word for text that is filled in later. */
export const FILLED = '\u{e000}';

/** What an operator's own reference amounts to: a variable whose value only the run will show. */
export const LATE_VALUE = '$(LATE_VALUE)';

export interface Word {
  /** The word after Kubernetes' expansion, with FILLED for each parameter or unknown variable. */
  text: string;
  /** What those can be filled with, as far as that is known. */
  values: string[];
  hasUnknownValues: boolean;
}

export function wordOf(item: string, env: readonly Json[], valuesOf: ValuesOf): Word {
  const word: Word = { text: item, values: [], hasUnknownValues: false };
  if (!item.includes('$')) return word;
  const fill = (values: string[] | undefined) => {
    word.values = word.values.concat(values ?? []);
    word.hasUnknownValues ||= values === undefined;
    return FILLED;
  };
  const expanded = item.replace(VARIABLE, (whole, name: string | undefined) => {
    if (name === undefined) return '$';
    const variable = env.findLast((entry) => at(entry, 'name') === name);
    const value = at(variable, 'value');
    if (typeof value === 'string' && !value.includes('$(')) return value;
    if (name === TRIAL_NAME_VARIABLE) return fill(['name']);
    // With no such variable, `$(date)` is left for a shell.
    return variable !== undefined || name === name.toUpperCase() ? fill(undefined) : whole;
  });
  word.text = expanded.replace(PLACEHOLDER, (_, name: string) => fill(valuesOf(name)));
  return word;
}

/** Text that a shell takes as one word, unchanged. */
export function isInertText(text: string): boolean {
  return /^[\w@%+=:,./^\u{a1}-\u{10ffff}-]+$/u.test(text);
}

export function isInert({ text, values, hasUnknownValues }: Word): boolean {
  return !hasUnknownValues && isInertText(text) && values.every(isInertText);
}

const OPERATOR_VARIABLE = /^(?:RANK|WORLD_SIZE|MASTER_\w+|PET_\w+|TF_CONFIG|JOB_COMPLETION_INDEX)$/;

/** A variable that an item refers to and that the container does not define: something adds it later. */
export function lateVariable(
  item: string,
  container: Json | undefined,
  env: readonly Json[],
): string | undefined {
  const names = Array.from(item.matchAll(VARIABLE), ([, name]) => name ?? '');
  return names.find((name) => {
    if (!/^[A-Z_][A-Z\d_]*$/.test(name) || name === TRIAL_NAME_VARIABLE) return false;
    if (env.some((entry) => at(entry, 'name') === name)) return false;
    return at(container, 'envFrom') === undefined || OPERATOR_VARIABLE.test(name);
  });
}
