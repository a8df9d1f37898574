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
  /** The object's position in its file, as an orchestrator gave it. */
  index?: number | undefined;
  object?: ObjectReference | undefined;
  field?: string | undefined;
}

export interface Finding extends Place {
  code: Code;
  severity: Severity;
  message: string;
  remedy: string;
  /** It is about a remembered Experiment, which may be running. Not even `findings.strict` stops a render for it. */
  isRemembered?: true;
}

/** A path, and what is wrong there. */
export type Flaw = [Path, string];

/** Something that can say where a path within it is. */
export interface Locator {
  place(path?: Path): Place;
}

type Names<Message> = Message extends `${string}{${infer Name}}${infer Rest}`
  ? Name | Names<Rest>
  : never;
export type Details<C extends Code> = Record<Names<(typeof CATALOGUE)[C]['message']>, string>;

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

export function fail<C extends Code>(code: C, place: Place, details: Details<C>): never {
  throw new Failure(finding(code, place, details));
}

/** The finding for anything thrown. What is about neither the input nor a limit is a fault of ours. */
export function findingOf(error: unknown): Finding {
  if (error instanceof Failure) return error.finding;
  const code = error instanceof TextError ? error.code : 'internal-error';
  return finding(code, {}, { problem: messageOf(error) });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function hasErrors(findings: readonly Finding[]): boolean {
  return findings.some(({ severity }) => severity === 'error');
}

export function showObject({ kind, namespace, name }: ObjectReference): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}`.trimEnd();
}
