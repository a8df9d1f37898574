/** Every decision about a trial template, made before anything is edited. Checks read it too. */
import { choicesOf } from '../../config/annotations';
import type { CollectorMode, Config, IstioMode } from '../../config/config';
import type { Inventory } from '../../inventory/inventory';
import { STOCK_COLLECTORS } from '../../katib/collector';
import { type CollectorSettings, collectorSettings } from '../../katib/collector-settings';
import { groupOf } from '../../krm/resource';
import { stringAt } from '../../text/json';
import { type JobKind, jobKindOf } from '../../workloads/job-kinds';
import { podsOf } from '../../workloads/pods';
import { findTemplates, type TrialTemplate } from '../../workloads/templates';
import { chooseCollector } from './collector-mode';
import { type PodPlan, planPod } from './pod-plan';
import { surveyPod } from './survey';

export interface TrialPlan {
  template: TrialTemplate;
  kind: JobKind;
  istio: IstioMode;
  /** `none` is for the user's own Push. */
  collector: CollectorMode | 'none';
  /** Why the mode is not the configured one. */
  fallback: string | undefined;
  settings: CollectorSettings;
  pods: PodPlan[];
}

export interface Planning {
  plans: TrialPlan[];
  /** Templates of kinds that we know nothing of. */
  unknown: { template: TrialTemplate; kind: string }[];
}

export function planTrials(inventory: Inventory, config: Config): Planning {
  return inventory.once(planTrials, () => {
    const planning: Planning = { plans: [], unknown: [] };
    for (const template of findTemplates(inventory).templates) {
      const job = template.shaped.map(template.path);
      const [apiVersion, name] = [stringAt(job, 'apiVersion'), stringAt(job, 'kind')];
      if (apiVersion === undefined || name === undefined)
        return template.shaped.refuse(template.path, 'an object with apiVersion and kind');
      const kind = jobKindOf(groupOf(apiVersion), name, config);
      if (kind) planning.plans.push(planTemplate(template, kind, inventory, config));
      else planning.unknown.push({ template, kind: `${name} (${apiVersion})` });
    }
    return planning;
  });
}

function planTemplate(
  template: TrialTemplate,
  kind: JobKind,
  inventory: Inventory,
  config: Config,
): TrialPlan {
  const surveys = podsOf(template.shaped, template.path, kind, inventory).map((pod) =>
    surveyPod(pod, template, kind, config),
  );
  const kinds = template.isShared
    ? STOCK_COLLECTORS
    : template.studies.map((study) => study.collectorKind);
  const candidates = kinds.map((collectorKind) =>
    collectorSettings(collectorKind, inventory, config),
  );
  // A shared template has to suit whichever collector waits longest.
  const settings = candidates.reduce((chosen, other) =>
    chosen.waitAll === false ? other : chosen,
  );
  const decided = {
    template,
    kind,
    istio: choicesOf(template.resource).istio ?? config.istio.mode,
    ...chooseCollector(template, kind, surveys, config),
    settings,
  };
  return { ...decided, pods: surveys.map((survey) => planPod(survey, decided, config)) };
}
