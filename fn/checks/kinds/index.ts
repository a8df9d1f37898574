import type { Check } from '../check';
import { ambientSuggestions, optedOutTemplates, workersBehindSidecars } from './mesh';
import { imagesWithoutShell } from './shell';
import { assumedRuntimes, submitters } from './unwritten-pods';

export const KIND_CHECKS: readonly Check[] = [
  workersBehindSidecars,
  optedOutTemplates,
  ambientSuggestions,
  assumedRuntimes,
  submitters,
  imagesWithoutShell,
];
