/** For each finding, inputs that raise it, each beside a near miss that does not. */
import { ADMISSION_CASES } from './admission';
import { CLUSTER_CASES } from './cluster';
import { HYDRATION_CASES } from './hydration';
import { INPUT_CASES } from './input';
import { WORKERS_CASES } from './workers';

export const FINDING_CASES = {
  ...ADMISSION_CASES,
  ...CLUSTER_CASES,
  ...HYDRATION_CASES,
  ...INPUT_CASES,
  ...WORKERS_CASES,
};
