import type { Edition } from '../config/config';
import type { Handover } from '../plan/plan';
import * as collector1 from './edition-1/collector';
import * as trainer1 from './edition-1/trainer';
import * as collector2 from './edition-2/collector';
import * as trainer2 from './edition-2/trainer';

const SCRIPTS = {
  1: { wrapperCommand: trainer1.wrapperCommand, collectorFields: collector1.collectorFields },
  2: { wrapperCommand: trainer2.wrapperCommand, collectorFields: collector2.collectorFields },
};

/**
 * What to write for a wrapper and for a collector. One with stop rules has to watch the trainer,
 * as edition 1's does. It is a regular container, so the job waits for its report all the same.
 */
export function scriptsOf(
  edition: Edition,
  handover: Handover | undefined,
): (typeof SCRIPTS)[Edition] {
  return SCRIPTS[handover?.stopsEarly ? 1 : edition];
}
