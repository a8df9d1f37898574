/** Whether a trial's job waits for its primary pods. Under `Push`, Katib gives up on metrics that come later. */
import { isUnset } from '../katib/defaults';
import type { TrialOwner } from '../katib/trial-owner';
import { asText, at } from '../text/json';
import { primaryPodLabelsOf, templateField } from './defaults';
import { type Dependence, type Pod, replicaMatches } from './pod';

/** The conditions that the known controllers set only once the job has succeeded, as Katib's GJSON spells them. */
const TERMINAL =
  /^status\.conditions\.#\(type=="(?:Succeeded|Completed?|SuccessCriteriaMet)"\)#?(?:\|#\(status=="True"\)#?)?$/;

/**
 * `awaited`: the job cannot meet the owner's success condition before some primary pod has ended.
 * `outlived`: it meets it while every primary pod still runs.
 */
export function dependenceOnPrimary(owner: TrialOwner, pods: readonly Pod[]): Dependence {
  const options = at(owner.resource.source, ...owner.optionsPath);
  const condition = templateField(options, 'successCondition');
  if (!isUnset(condition) && !TERMINAL.test(asText(condition).replace(/\s/g, ''))) return 'unsure';
  const wanted = primaryPodLabelsOf(owner);
  const dependences = new Set<Dependence>();
  for (const pod of pods) {
    for (const replica of pod.replicas) {
      const match = replicaMatches(pod, replica, wanted);
      if (match === 'all' && replica.dependence === 'awaited') return 'awaited';
      if (match !== 'none') dependences.add(replica.dependence);
    }
  }
  return dependences.size === 1 && dependences.has('outlived') ? 'outlived' : 'unsure';
}
