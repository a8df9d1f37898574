/**
 * The test cases of every finding. A case is `[drawing, remedied, quote]`: an input that draws the
 * finding, an input that does not, and optionally the words of the remedy that the second follows.
 *
 * An input is a list of objects, a YAML text, `{ objects, config, set, keep }`, or a function that
 * returns findings.
 */
import { findingsIn } from '../delivered';
import { ADMISSION_CASES } from './admission';
import { CLUSTER_CASES } from './cluster';
import { COMMAND_CASES } from './commands';
import { HYDRATION_CASES } from './hydration';
import { INPUT_CASES } from './input';
import { MEMORY_CASES } from './memory';
import { POD_CASES } from './pods';
import { POLICY_CASES } from './policy';
import { REMEDY_CASES } from './remedies';
import { REPORT_CASES } from './reports';
import { ROUTE_CASES } from './routes';
import { SWEEP_CASES } from './sweeps';
import { UNDO_CASES } from './undo';
import { WORKERS_CASES } from './workers';

export const CASE_FILES = [
  ADMISSION_CASES,
  CLUSTER_CASES,
  COMMAND_CASES,
  HYDRATION_CASES,
  INPUT_CASES,
  MEMORY_CASES,
  POD_CASES,
  POLICY_CASES,
  REMEDY_CASES,
  REPORT_CASES,
  ROUTE_CASES,
  SWEEP_CASES,
  UNDO_CASES,
  WORKERS_CASES,
];

export const casesOf = (code) => CASE_FILES.flatMap((file) => file[code] ?? []);

/** Runs one input of a case. */
export function findingsOfInput(input) {
  if (typeof input === 'function') return input();
  return findingsIn(input.objects ? input : { objects: input });
}
