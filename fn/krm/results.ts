import type { Result as SdkResult } from 'kpt-functions/dist/src/types';
import type { Severity } from '../findings/entry';
import type { Finding } from '../findings/finding';

/**
 * A result as the KRM functions specification defines it. The SDK's type differs: it has `warn` for
 * `warning`, and it requires a namespace.
 */
export interface Result extends Omit<SdkResult, 'severity' | 'resourceRef'> {
  severity: Severity;
  resourceRef?: Omit<NonNullable<SdkResult['resourceRef']>, 'namespace'> & { namespace?: string };
}

/** Converts a finding to an entry for the `results` of a ResourceList. */
export function resultOf(found: Finding): Result {
  const { code, severity, message, remedy, object, field, file, line, index } = found;
  // A result has no field for a line, so an error that names no field gets the line in its message.
  // A line is known only for text that no orchestrator has rewritten.
  const showsLine = line !== undefined && !field && severity === 'error';
  const lineNote = showsLine ? ` (line ${line})` : '';
  const result: Result = { message: `${withFullStop(message + lineNote)} ${remedy}`, severity };
  if (object) {
    const { namespace, ...reference } = object;
    result.resourceRef = namespace ? { ...reference, namespace } : reference;
  }
  if (field) result.field = { path: field };
  if (file && index !== undefined) result.file = { path: file, index };
  result.tags = { code };
  return result;
}

/** Ends a message with a full stop, unless it ends in one or in a question mark. */
export function withFullStop(message: string): string {
  return /[.?]$/.test(message) ? message : `${message}.`;
}
