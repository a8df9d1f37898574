import type { Check } from '../check';
import { optedOutTemplates, workersBehindSidecars } from './mesh';
import { imagesWithoutShell } from './shell';
import { assumedRuntimes, submitters } from './unwritten-pods';

export const KIND_CHECKS: readonly Check[] = [
  workersBehindSidecars,
  optedOutTemplates,
  assumedRuntimes,
  submitters,
  imagesWithoutShell,
];
