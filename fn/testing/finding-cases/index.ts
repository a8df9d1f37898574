/**
 * For each finding, pairs of an input that draws it and one that does not. A third item quotes the
 * words of the remedy that the second input follows.
 */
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
