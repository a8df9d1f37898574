/** A finding is one error, warning or info about the input. This file makes findings from the catalogue. */
import { TextError } from '../text/error';
import type { Path } from '../text/json';
import { CATALOGUE, type Code } from './catalogue';
import type { Severity } from './entry';

export interface ObjectReference {
  apiVersion: string;
  kind: string;
  name: string;
  namespace?: string | undefined;
}

/** Where a finding is, as far as that is known. */
export interface Place {
  file?: string | undefined;
  line?: number | undefined;
  /** The object's position in its file, as kpt or kustomize gave it. */
  index?: number | undefined;
  object?: ObjectReference | undefined;
  field?: string | undefined;
}

export interface Finding extends Place {
  code: Code;
  severity: Severity;
  message: string;
  remedy: string;
  /** @internal The finding is about an Experiment that may be running, so `findings.strict` does not make it an error. */
  isRemembered?: true;
  /** @internal The finding is about an unknown key that is spelled nearly like a known one. */
  isMisspelling?: true;
  /** @internal The finding says more than its code's `routineAssumption`, so it is printed in full. */
  isUnusual?: true;
}

/** A path, and what is wrong there. */
export type Flaw = [path: Path, problem: string];

/** Something that can say where a path within it is. */
export interface Locator {
  place(path?: Path): Place;
}

/** The names that a message has in braces. */
type PlaceholderNames<Message> = Message extends `${string}{${infer Name}}${infer Rest}`
  ? Name | PlaceholderNames<Rest>
  : never;

/** The text for each placeholder in a code's message. */
export type Details<C extends Code> = Record<
  PlaceholderNames<(typeof CATALOGUE)[C]['message']>,
  string
>;

/** Builds a finding with the code's usual severity. A caller may give it one of the entry's `otherSeverities`. */
export function finding<C extends Code>(code: C, place: Place, details: Details<C>): Finding {
  const { severity, message, remedy } = CATALOGUE[code];
  const values: Partial<Record<string, string>> = details;
  const filled = message.replace(/\{(\w+)\}/g, (_, name: string) => values[name] ?? '');
  return { code, severity, message: filled, remedy, ...place };
}

/** Thrown where bad input leaves no way to go on. */
export class Failure extends Error {
  constructor(readonly finding: Finding) {
    super(finding.message);
  }
}

/** Stops the run with a finding. */
export function fail<C extends Code>(code: C, place: Place, details: Details<C>): never {
  throw new Failure(finding(code, place, details));
}

/** The finding for anything that was thrown. An error that is neither a Failure nor a TextError is a bug in katib-hydrate. */
export function findingFromError(error: unknown): Finding {
  if (error instanceof Failure) return error.finding;
  const code = error instanceof TextError ? error.code : 'internal-error';
  return finding(code, {}, { problem: errorMessage(error) });
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function hasErrors(findings: readonly Finding[]): boolean {
  return findings.some(({ severity }) => severity === 'error');
}

/** Formats an object's identity as `Kind namespace/name`. */
export function formatObject({ kind, namespace, name }: ObjectReference): string {
  const qualifiedName = namespace ? `${namespace}/${name}` : name;
  return `${kind} ${qualifiedName}`.trimEnd();
}
