/** The ways in which a scenario is run. */
import type { Scenario, Verdict } from './scenario';

/** What a scenario is about that the policy alone cannot give, if anything. */
export function beyondPolicy({ beyondPolicy: stated, config }: Scenario) {
  if (stated) return stated;
  const { collector, istio, sidecars, webhooks } = config ?? {};
  if (sidecars) return 'sidecars';
  if (webhooks) return 'webhooks';
  if (istio?.overrideOptOut) return 'istio.overrideOptOut';
  const isAboutMode =
    (collector?.mode ?? 'native') !== 'native' ||
    collector?.wrapCommand === false ||
    ['ambient', 'disabled'].includes(istio?.mode);
  return isAboutMode ? 'a mode' : undefined;
}

/** The policy has a collector of its own kind, and makes a classic proxy a native one. */
function underPolicy(hydrated: Verdict): Verdict {
  return {
    ...hydrated,
    ...(hydrated.collector && { collector: 'policy' }),
    ...(hydrated.proxy === 'classic' && { proxy: 'native' }),
  };
}

/** What holds for a hydrated trial holds under the policy, or else for one that is rendered beside it. */
export function verdictsOf(scenario: Scenario) {
  const { hydrated } = scenario.verdicts;
  const beyond = beyondPolicy(scenario);
  if (!hydrated || beyond === 'a mode') return scenario.verdicts;
  if (!beyond) return { policy: underPolicy(hydrated), ...scenario.verdicts };
  // Which collector and proxy the pod gets is then the render's choice.
  const outcome = Object.entries(hydrated).filter(([key]) => !['collector', 'proxy'].includes(key));
  return { both: Object.fromEntries(outcome), ...scenario.verdicts };
}
