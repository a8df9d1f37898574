/** How long a wrapper may wait for the report. */
import type { Config } from '../../config/config';
import { at, numberAt } from '../../text/json';
import type { TrialTemplate } from '../../workloads/templates';

/** KubeRay calls a job Complete this long after it has ended, even if its submitter still runs. */
const RAY_PATIENCE_SECONDS = 300;
const RAY_RETRIES = 2;
/** For the Job to fail, and for KubeRay to see that. */
const MARGIN_SECONDS = 60;
const POD_START_SECONDS = 15;
const LEAST_SECONDS = 5;

/** Each try of a RayJob's submitter gets a share, so that the last has failed before KubeRay gives up on it. */
export function raySeconds(retries = RAY_RETRIES): number {
  // A Job waits 10 s before its first retry, and twice as long before each later one.
  const backoffs = 10 * (2 ** retries - 1);
  const share = (RAY_PATIENCE_SECONDS - MARGIN_SECONDS - backoffs) / (retries + 1);
  return Math.max(LEAST_SECONDS, Math.floor(share) - POD_START_SECONDS);
}

export function reportSeconds({ reader, path }: TrialTemplate, { collector }: Config): number {
  const job = reader.get(path);
  if (at(job, 'kind') !== 'RayJob') return collector.reportTimeoutSeconds;
  const retries = numberAt(job, 'spec', 'submitterConfig', 'backoffLimit');
  return Math.min(collector.reportTimeoutSeconds, raySeconds(retries));
}
