import * as collector1 from './edition-1/collector';
import * as trainer1 from './edition-1/trainer';
import * as collector2 from './edition-2/collector';
import * as trainer2 from './edition-2/trainer';

/** What each edition writes for a wrapper and for a collector. */
export const SCRIPTS = {
  1: { wrapperCommand: trainer1.wrapperCommand, collectorFields: collector1.collectorFields },
  2: { wrapperCommand: trainer2.wrapperCommand, collectorFields: collector2.collectorFields },
};
