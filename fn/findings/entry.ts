export const SEVERITIES = ['error', 'warning', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface CatalogueEntry {
  severity: Severity;
  /** What is wrong, with `{name}` for each detail that the finder fills in. */
  message: string;
  /** What to do about it. */
  remedy: string;
  /** The background that `explain` and the manual give. */
  why: string;
}

export type Catalogue = Record<string, CatalogueEntry>;
