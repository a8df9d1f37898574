import { admission } from './admission';
import { placeholderBundles } from './ca-bundle';
import type { Check } from './check';
import { ambiguousCommands } from './commands';
import { waitingCollectors, workersBehindSidecars } from './hangs';
import { disabledMesh, unlabelledNamespaces } from './namespaces';
import { blockedDatabase } from './network-policy';
import { earlyStopping, primaryPods, unstartablePods, unusedSearchParameters } from './runnable';
import { oldVersions } from './versions';

export const CHECKS: readonly Check[] = [
  admission,
  unusedSearchParameters,
  primaryPods,
  unstartablePods,
  earlyStopping,
  ambiguousCommands,
  waitingCollectors,
  workersBehindSidecars,
  unlabelledNamespaces,
  disabledMesh,
  blockedDatabase,
  oldVersions,
  placeholderBundles,
];
