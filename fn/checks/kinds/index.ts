import type { Check } from '../check';
import { ambientSuggestions, optedOutTemplates, workersBehindSidecars } from './mesh';
import { imagesWithoutShell } from './shell';
import { assumedRuntimes, defaultSubmitters, refusedInitializers } from './unwritten-pods';

export const KIND_CHECKS: readonly Check[] = [
  workersBehindSidecars,
  optedOutTemplates,
  ambientSuggestions,
  assumedRuntimes,
  refusedInitializers,
  defaultSubmitters,
  imagesWithoutShell,
];
