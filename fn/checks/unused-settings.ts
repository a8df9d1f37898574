/** Settings in the config that have no effect on the input. */
import { finding } from '../findings/finding';
import { webhookCollectorSetup } from '../katib/collector-setup';
import { type JsonMap, stringAt } from '../text/json';
import { containerNamed } from '../workloads/pod';
import { type Check, trialsInUse } from './check';
import { listTrialPods } from './trial-pods';

export const unusedSidecarSettings: Check = function* ({ trials, config }) {
  for (const { pod, trainer, sidecars, trial, place } of listTrialPods(trials)) {
    const { promote, add } = trial.config.sidecars;
    const reason = trainer ? 'it trains' : 'it may be the one that trains';
    for (const name of promote) {
      if (containerNamed(pod, name) && !sidecars.names.includes(name)) {
        yield finding('sidecar-not-promoted', place(trainer?.path), { name, reason });
      }
    }
    // This is about the whole trial, so it is reported only at the first pod.
    const isFirstPod = pod === trial.plan.pods[0]?.pod;
    if (isFirstPod && !pod.spec && add.length > 0) {
      const problem = `a ${trial.kind.kind} has no pod template`;
      const details = { setting: 'sidecars.add', problem };
      yield finding('setting-has-no-target', place(trainer?.path), details);
    }
  }

  const pods = trials.flatMap(({ plan }) => plan.pods);
  if (pods.length === 0) return;
  for (const name of config.sidecars.promote) {
    if (pods.some(({ pod }) => containerNamed(pod, name))) continue;
    const problem = `no trial has a container named ${name}`;
    yield finding('setting-has-no-target', {}, { setting: 'sidecars.promote', problem });
  }
};

/** Where Katib's webhook adds the collector, it takes the image from katib-config and not from `collector.images`. */
export const unusedCollectorImages: Check = function* ({ inventory, trials }) {
  for (const { template, plan, config } of trialsInUse(trials)) {
    if (plan.modes.collector !== 'webhook' && plan.modes.collector !== 'policy') continue;
    for (const { resource, collectorKind } of template.owners) {
      const configuredImage = stringAt(config.collector.images as JsonMap, collectorKind);
      if (configuredImage === undefined) continue;
      const { image, isImageAssumed } = webhookCollectorSetup(collectorKind, inventory);
      if (image === configuredImage) continue;
      const shownImage = isImageAssumed ? 'the image in katib-config' : image;
      const problem = `Katib's webhook adds this collector, with ${shownImage}`;
      const details = { setting: 'collector.images', problem };
      const found = finding('setting-has-no-target', resource.place(['spec']), details);
      // A katib-config that is not in the input may well name the same image.
      yield isImageAssumed ? { ...found, severity: 'info' } : found;
    }
  }
};
