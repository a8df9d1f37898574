import type { Result as SdkResult } from 'kpt-functions/dist/src/types';
import type { Severity } from '../findings/entry';
import type { Finding } from '../findings/finding';

/** A result as the KRM functions spec has it. The SDK says `warn`, and insists on a namespace. */
export interface Result extends Omit<SdkResult, 'severity' | 'resourceRef'> {
  severity: Severity;
  resourceRef?: Omit<NonNullable<SdkResult['resourceRef']>, 'namespace'> & { namespace?: string };
}

export function resultOf(found: Finding): Result {
  const { code, severity, message, remedy, object, field, file, line, index } = found;
  // The spec has no place for a line. One is known only for text that no orchestrator has rewritten.
  const where = line !== undefined && !field && severity === 'error' ? ` (line ${line})` : '';
  const { namespace, ...reference } = object ?? { apiVersion: '', kind: '', name: '' };
  return {
    message: `${sentence(message + where)} ${remedy}`,
    severity,
    ...(object && { resourceRef: { ...reference, ...(namespace && { namespace }) } }),
    ...(field && { field: { path: field } }),
    ...(file && index !== undefined && { file: { path: file, index } }),
    tags: { code },
  };
}

export function sentence(message: string): string {
  return /[.?]$/.test(message) ? message : `${message}.`;
}
