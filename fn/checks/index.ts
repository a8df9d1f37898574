/** The checks that every render runs. `check.ts` says what a check is, and `helm-hooks.ts` is a short one to copy. */
import { misspeltKinds, refusedExperiments, unservedVersions } from './admission';
import type { Check } from './check';
import { placeholderCaBundles } from './cluster/ca-bundle';
import { unreadableKatibConfig, unwatchedJobKinds } from './cluster/katib-config';
import { suggestionsBlockedByMesh, trialTrafficBlockedByMesh } from './cluster/mesh-policies';
import { namespacesThatDisableIstio, unlabelledNamespaces } from './cluster/namespaces';
import { trafficBlockedByNetworkPolicies } from './cluster/network-policy';
import { tooOldVersions } from './cluster/versions';
import { ambiguousCommands, unwrappableCommands } from './commands';
import { hangingPods } from './hangs';
import { hydratedHelmHooks } from './helm-hooks';
import { imagesThatNeedShell } from './kinds/shell';
import { assumedRuntimes, unusableSubmitterPods } from './kinds/unwritten-pods';
import { workersBehindSidecars } from './kinds/worker-traffic';
import { keptExperiments, skippedCopies, unmatchedRehydrateGlobs } from './memory';
import { metricsVolumeConflicts } from './metrics-volume';
import { chosenModes, misplacedAnnotations, unhydratedTemplates } from './modes';
import { podsThatCannotStart } from './pods';
import { blockedPolicyReports, hangingKatibCollectors, uncountedPolicies } from './policy';
import {
  invalidRestartPolicies,
  metricsVolumesAtRoot,
  missingPrimaryContainers,
  missingPrimaryPods,
  unsupportedEarlyStopping,
  unusedSearchParameters,
} from './runnable';
import { problemsWithSearches } from './sweep';
import { namesSharedAcrossNamespaces } from './sweep/names';
import { jobsWithDefaultRetries } from './sweep/trials';
import { unusedCollectorImages, unusedSidecarSettings } from './unused-settings';

/** Findings come out in this order. */
export const CHECKS: readonly Check[] = [
  unhydratedTemplates,
  chosenModes,
  keptExperiments,
  unmatchedRehydrateGlobs,
  skippedCopies,
  misplacedAnnotations,
  unwrappableCommands,
  unusedSidecarSettings,
  unusedCollectorImages,
  unservedVersions,
  misspeltKinds,
  unreadableKatibConfig,
  refusedExperiments,
  problemsWithSearches,
  namesSharedAcrossNamespaces,
  jobsWithDefaultRetries,
  unwatchedJobKinds,
  unusedSearchParameters,
  missingPrimaryContainers,
  missingPrimaryPods,
  invalidRestartPolicies,
  metricsVolumesAtRoot,
  unsupportedEarlyStopping,
  ambiguousCommands,
  metricsVolumeConflicts,
  hangingPods,
  hangingKatibCollectors,
  uncountedPolicies,
  blockedPolicyReports,
  workersBehindSidecars,
  assumedRuntimes,
  unusableSubmitterPods,
  imagesThatNeedShell,
  unlabelledNamespaces,
  namespacesThatDisableIstio,
  trialTrafficBlockedByMesh,
  suggestionsBlockedByMesh,
  trafficBlockedByNetworkPolicies,
  podsThatCannotStart,
  tooOldVersions,
  placeholderCaBundles,
  hydratedHelmHooks,
];
