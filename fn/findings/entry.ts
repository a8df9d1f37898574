/** The shape of an entry in the catalogue of findings. */

/** The most severe comes first. */
export const SEVERITIES = ['error', 'warning', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface CatalogueEntry {
  /** The severity that a finding has unless the code that makes it gives it another. */
  severity: Severity;
  /**
   * Every other severity that the finding can have, with the words that follow "It is a warning
   * when". `findings.strict` is left out, since it applies to warnings of every code.
   */
  otherSeverities?: Partial<Record<Severity, string>>;
  /** What is wrong and what will happen, with `{name}` for each detail that the caller fills in. */
  message: string;
  /** What to do about it. */
  remedy: string;
  /** The background that `explain` and the manual give. */
  why: string;
  /**
   * Set on an info that nearly every input draws: the words that follow "Assumed that". Output for
   * people joins these into one line, in place of the findings.
   */
  routineAssumption?: string;
  /**
   * Set if the finding should read the same for a live Experiment, because its remedy changes only a
   * trial count or something outside the spec. Without this, a warning or an error about a live
   * Experiment becomes a warning whose remedy adds that the Experiment needs a new name.
   */
  canBeFixedWhileLive?: true;
  /** Set on an info that is printed like a warning: by every command, and with its remedy. */
  isUrgent?: true;
}

export type Catalogue = Record<string, CatalogueEntry>;

/** The condition under which `checks/delivered.ts` lowers an error about trials to a warning. */
export const MAY_BE_RUNNING = 'the Experiment may already be running';
