import { admission, misspeltKinds, unservedVersions } from './admission';
import { placeholderBundles } from './cluster/ca-bundle';
import type { Check } from './check';
import {
  chosenModes,
  idleCollectorSettings,
  idleSidecarSettings,
  misplacedAnnotations,
  unheardOptOuts,
  unplannedTemplates,
} from './choices';
import { ambiguousCommands, unwrappedCommands } from './commands';
import { waitingCollectors } from './hangs';
import { KIND_CHECKS } from './kinds';
import { helmHooks } from './helm-hooks';
import { unreadableKatibConfig, unwatchedKinds } from './cluster/katib-config';
import { disabledMesh, unlabelledNamespaces } from './cluster/namespaces';
import { blockedTraffic } from './cluster/network-policy';
import { refusedPods } from './pods';
import { REPORT_CHECKS } from './reports';
import { earlyStopping, primaryPods, unstartablePods, unusedSearchParameters } from './runnable';
import { oldVersions } from './cluster/versions';
import { idleRehydration, keptExperiments, skippedCopies } from './memory';
import { doomedSweeps } from './sweep';
import { sharedNames } from './sweep/names';

export const CHECKS: readonly Check[] = [
  unplannedTemplates,
  chosenModes,
  keptExperiments,
  idleRehydration,
  skippedCopies,
  misplacedAnnotations,
  unwrappedCommands,
  idleSidecarSettings,
  idleCollectorSettings,
  unheardOptOuts,
  unservedVersions,
  misspeltKinds,
  unreadableKatibConfig,
  admission,
  doomedSweeps,
  sharedNames,
  unwatchedKinds,
  unusedSearchParameters,
  primaryPods,
  unstartablePods,
  earlyStopping,
  ambiguousCommands,
  ...REPORT_CHECKS,
  waitingCollectors,
  ...KIND_CHECKS,
  unlabelledNamespaces,
  disabledMesh,
  blockedTraffic,
  refusedPods,
  oldVersions,
  placeholderBundles,
  helmHooks,
];
