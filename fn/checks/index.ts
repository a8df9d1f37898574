import { admission, misspeltKinds, unservedVersions } from './admission';
import { placeholderBundles } from './cluster/ca-bundle';
import type { Check } from './check';
import {
  chosenModes,
  idleCollectorSettings,
  idleSidecarSettings,
  misplacedAnnotations,
  unplannedTemplates,
} from './choices';
import { ambiguousCommands, unwrappedCommands } from './commands';
import { hangingPods } from './hangs';
import { workersBehindSidecars } from './kinds/mesh';
import { imagesWithoutShell } from './kinds/shell';
import { assumedRuntimes, submitters } from './kinds/unwritten-pods';
import { helmHooks } from './helm-hooks';
import { unreadableKatibConfig, unwatchedKinds } from './cluster/katib-config';
import { refusedSuggestions, refusedTrialPods } from './cluster/mesh-policies';
import { disabledMesh, unlabelledNamespaces } from './cluster/namespaces';
import { blockedTraffic } from './cluster/network-policy';
import { refusedPods } from './pods';
import { blockedPolicyReports, flawedPolicies, hangingOwnCollector } from './policy';
import { metricsVolumes } from './reports';
import {
  earlyStopping,
  primaryContainers,
  primaryPods,
  unstartablePods,
  unusedSearchParameters,
} from './runnable';
import { oldVersions } from './cluster/versions';
import { idleRehydration, keptExperiments, skippedCopies } from './memory';
import { doomedSweeps } from './sweep';
import { sharedNames } from './sweep/names';
import { slowFailures } from './sweep/trials';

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
  unservedVersions,
  misspeltKinds,
  unreadableKatibConfig,
  admission,
  doomedSweeps,
  sharedNames,
  slowFailures,
  unwatchedKinds,
  unusedSearchParameters,
  primaryContainers,
  primaryPods,
  unstartablePods,
  earlyStopping,
  ambiguousCommands,
  metricsVolumes,
  hangingPods,
  hangingOwnCollector,
  flawedPolicies,
  blockedPolicyReports,
  workersBehindSidecars,
  assumedRuntimes,
  submitters,
  imagesWithoutShell,
  unlabelledNamespaces,
  disabledMesh,
  refusedTrialPods,
  refusedSuggestions,
  blockedTraffic,
  refusedPods,
  oldVersions,
  placeholderBundles,
  helmHooks,
];
