import { admission } from './admission';
import { placeholderBundles } from './ca-bundle';
import type { Check } from './check';
import {
  chosenModes,
  idleSidecarSettings,
  misplacedAnnotations,
  unheardOptOuts,
  unplannedTemplates,
} from './choices';
import { ambiguousCommands, unwrappedCommands } from './commands';
import { waitingCollectors, workersBehindSidecars } from './hangs';
import { helmHooks } from './helm-hooks';
import { disabledMesh, unlabelledNamespaces } from './namespaces';
import { blockedDatabase } from './network-policy';
import { earlyStopping, primaryPods, unstartablePods, unusedSearchParameters } from './runnable';
import { oldVersions } from './versions';

export const CHECKS: readonly Check[] = [
  unplannedTemplates,
  chosenModes,
  misplacedAnnotations,
  unwrappedCommands,
  idleSidecarSettings,
  unheardOptOuts,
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
  helmHooks,
];
