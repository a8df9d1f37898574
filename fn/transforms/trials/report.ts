/** What was chosen for a template, and what could not be made safe. */
import { isChoice } from '../../config/annotations';
import type { Config } from '../../config/config';
import { schemaAt } from '../../config/schema';
import { finding, type Finding } from '../../findings/finding';
import { at } from '../../text/json';
import type { TrialPlan } from './plan';
import type { PodPlan } from './pod-plan';

const DEFAULT_DATABASE = schemaAt(['spec', 'collector', 'dbManager'])?.default;

export function reportOn(plan: TrialPlan, config: Config): Finding[] {
  const { template, istio, collector, fallback, settings, pods } = plan;
  const place = template.resource.place(template.path);
  const outside = pods.filter((pod) => pod.istio !== istio).length;
  const exception =
    outside === pods.length
      ? 'but the template opts out or uses the host network'
      : 'except in pods that opt out or use the host network';
  const modes = {
    istio: outside > 0 ? `${istio}, ${exception}` : istio,
    collector:
      collector === 'none'
        ? 'none, as the trial pushes its own metrics'
        : fallback
          ? `${collector}, because ${fallback}`
          : collector,
  };
  const isStock =
    (collector === 'native' || collector === 'container') &&
    template.studies[0]?.collectorKind !== 'Custom';
  const assumptions = [
    ...(isStock && settings.isImageAssumed ? [`the collector image ${settings.image}`] : []),
    ...(isStock && config.collector.dbManager === DEFAULT_DATABASE
      ? [`the database manager at ${config.collector.dbManager}`]
      : []),
  ].join(' and ');
  return [
    finding('modes-chosen', place, modes),
    ...(assumptions ? [finding('default-assumed', place, { assumptions })] : []),
    ...pods.flatMap((pod) => warningsAbout(pod, plan, config)),
  ];
}

/** Settings that ask for something of trials, and cannot have it. */
export function idleSettings(
  plans: readonly TrialPlan[],
  { sidecars, webhooks }: Config,
): Finding[] {
  const idle = (setting: string, problem: string) =>
    finding('setting-has-no-target', {}, { setting, problem });
  const pods = plans.flatMap((plan) => plan.pods);
  const unmatched = sidecars.promote.filter(
    (name) => pods.length > 0 && !pods.some(({ pod }) => pod.containers.has(name)),
  );
  const isUnheard = webhooks.trialPods === 'skip' && webhooks.pods === 'ignore';
  return [
    ...unmatched.map((name) => idle('sidecars.promote', `no trial has a container named ${name}`)),
    ...(isUnheard
      ? [
          idle(
            'webhooks.trialPods',
            'with webhooks.pods ignore, nothing makes the webhook honour the labels',
          ),
        ]
      : []),
  ];
}

function warningsAbout(podPlan: PodPlan, plan: TrialPlan, config: Config): Finding[] {
  const { pod, trainer, istio, collector, untouchable, lateVariable } = podPlan;
  const place = () => plan.template.resource.place(trainer?.path ?? pod.path);
  const findings: Finding[] = [];
  if (Object.keys(pod.annotations).some(isChoice)) {
    findings.push(
      finding('annotation-ignored', plan.template.resource.place(pod.path), {
        where: 'on a pod template',
      }),
    );
  }
  if (lateVariable !== undefined)
    findings.push(finding('late-variable', place(), { name: lateVariable }));
  if (istio === 'wrap' && untouchable !== undefined && !pod.isServer)
    findings.push(finding('proxy-never-quits', place(), { reason: untouchable }));
  if (collector === 'native' && untouchable !== undefined && mayRetry(podPlan, plan))
    findings.push(finding('failed-attempt-may-report', place(), {}));
  for (const name of config.sidecars.promote) {
    if (!pod.containers.has(name) || podPlan.sidecars.includes(name)) continue;
    findings.push(
      finding('sidecar-not-promoted', place(), {
        name,
        reason: trainer ? 'it trains' : 'it may be the one that trains',
      }),
    );
  }
  if (!pod.spec && config.sidecars.add.length > 0 && podPlan === plan.pods[0]) {
    findings.push(
      finding('setting-has-no-target', place(), {
        setting: 'sidecars.add',
        problem: `a ${plan.kind.kind} has no pod template`,
      }),
    );
  }
  return findings;
}

function mayRetry({ pod }: PodPlan, { template, kind }: TrialPlan): boolean {
  if (pod.restartPolicy !== 'Never') return true;
  const holder = template.shaped.get(pod.path.slice(0, -1));
  if (kind.controller === 'training') return at(holder, 'restartPolicy') === 'ExitCode';
  return at(holder, 'backoffLimit') !== 0;
}
