import { ADMISSION_ENTRIES } from './entries/admission';
import { CHECK_ENTRIES } from './entries/check';
import { HYDRATION_ENTRIES } from './entries/hydration';
import { INPUT_ENTRIES } from './entries/input';
import { REPORT_ENTRIES } from './entries/report';
import { MEMORY_ENTRIES } from './entries/memory';
import { UNDO_ENTRIES } from './entries/undo';
import { KIND_ENTRIES } from './entries/kind';
import { ROUTE_ENTRIES } from './entries/route';

/** Every finding, by code. Pipelines match on the codes, so a released one is never renamed. */
export const CATALOGUE = {
  ...INPUT_ENTRIES,
  ...ROUTE_ENTRIES,
  ...UNDO_ENTRIES,
  ...MEMORY_ENTRIES,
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
