import { ADMISSION_ENTRIES } from './admission-entries';
import { CHECK_ENTRIES } from './check-entries';
import { HYDRATION_ENTRIES } from './hydration-entries';
import { INPUT_ENTRIES } from './input-entries';
import { REPORT_ENTRIES } from './report-entries';
import { LIVE_ENTRIES } from './live-entries';
import { KIND_ENTRIES } from './kind-entries';
import { ROUTE_ENTRIES } from './route-entries';

/** Every finding, by code. Pipelines match on the codes, so a released one is never renamed. */
export const CATALOGUE = {
  ...INPUT_ENTRIES,
  ...ROUTE_ENTRIES,
  ...LIVE_ENTRIES,
  ...HYDRATION_ENTRIES,
  ...REPORT_ENTRIES,
  ...CHECK_ENTRIES,
  ...ADMISSION_ENTRIES,
  ...KIND_ENTRIES,
};

export type Code = keyof typeof CATALOGUE;

export const CODES = Object.keys(CATALOGUE) as Code[];

export function isCode(text: string): text is Code {
  return Object.hasOwn(CATALOGUE, text);
}
