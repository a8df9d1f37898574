/**
 * Whether a trial's job waits for its primary pods. It matters because, with a `Push` collector, Katib
 * gives up on metrics that arrive after the job has succeeded.
 */
import { isUnset } from '../katib/defaults';
import type { TrialOwner } from '../katib/trial-owner';
import { scalarText, valueAt } from '../text/json';
import { primaryPodLabelsOf, templateField } from './defaults';
import { type Dependence, matchReplica, type Pod } from './pod';

/**
 * Matches a `successCondition`, a GJSON path without its spaces, that tests for a status condition
 * which the known controllers set only once the job has succeeded.
 */
const JOB_HAS_SUCCEEDED =
  /^status\.conditions\.#\(type=="(?:Succeeded|Completed?|SuccessCriteriaMet)"\)#?(?:\|#\(status=="True"\)#?)?$/;

/**
 * `awaited`: the job cannot meet the owner's success condition before some primary pod has ended.
 * `outlived`: the job meets that condition while every primary pod still runs.
 */
export function dependenceOnPrimary(owner: TrialOwner, pods: readonly Pod[]): Dependence {
  const options = valueAt(owner.resource.source, ...owner.optionsPath);
  const condition = templateField(options, 'successCondition');
  const isKnownCondition =
    isUnset(condition) || JOB_HAS_SUCCEEDED.test(scalarText(condition).replace(/\s/g, ''));
  if (!isKnownCondition) return 'unsure';
  const wanted = primaryPodLabelsOf(owner);
  const dependences = new Set<Dependence>();
  for (const pod of pods) {
    for (const replica of pod.replicas) {
      const match = matchReplica(pod, replica, wanted);
      if (match === 'all' && replica.dependence === 'awaited') return 'awaited';
      if (match !== 'none') dependences.add(replica.dependence);
    }
  }
  return dependences.size === 1 && dependences.has('outlived') ? 'outlived' : 'unsure';
}
