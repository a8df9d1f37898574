/** How long a wrapper may wait for the report. */
import type { Config } from '../../config/config';
import { numberAt, valueAt } from '../../text/json';
import type { TrialTemplate } from '../../workloads/templates';

/** KubeRay marks a RayJob Complete this long after Ray's job has ended, even if the submitter still runs. */
const RAY_WAIT_SECONDS = 300;
const DEFAULT_RAY_RETRIES = 2;
/** The time left over for the submitter's Job to fail, and for KubeRay to notice. */
const MARGIN_SECONDS = 60;
const POD_START_SECONDS = 15;
const MIN_SECONDS = 5;

/**
 * How long each attempt of a RayJob's submitter may wait for the report. The attempts share KubeRay's
 * wait, so that the last has failed before KubeRay would mark the job Complete without its metrics.
 */
export function rayReportSeconds(retries = DEFAULT_RAY_RETRIES): number {
  // A Job waits 10 s before its first retry, and twice as long before each later one.
  const backoffs = 10 * (2 ** retries - 1);
  const share = (RAY_WAIT_SECONDS - MARGIN_SECONDS - backoffs) / (retries + 1);
  return Math.max(MIN_SECONDS, Math.floor(share) - POD_START_SECONDS);
}

/** The configured timeout, which is shortened for a RayJob. */
export function reportSeconds({ reader, path }: TrialTemplate, { collector }: Config): number {
  const job = reader.get(path);
  if (valueAt(job, 'kind') !== 'RayJob') return collector.reportTimeoutSeconds;
  const retries = numberAt(job, 'spec', 'submitterConfig', 'backoffLimit');
  return Math.min(collector.reportTimeoutSeconds, rayReportSeconds(retries));
}
