import { finding } from '../../findings/finding';
import { findTemplates } from '../../workloads/templates';
import { OutcomeBuilder, type Transform } from '../transform';
import { addCollector } from './collector';
import { wrapCommand } from './command';
import { joinMesh } from './mesh';
import { planTrials } from './plan';
import { PodEditor } from './pod-editor';
import { idleSettings, reportOn } from './report';
import { addSidecars } from './sidecars';
import { skipWebhook } from './skip-webhook';

/** Makes every trial template ready for the mesh. Its steps share one plan, since each bears on the others. */
export const hydrateTrials: Transform = (inventory, config) => {
  const outcome = new OutcomeBuilder();
  const { plans, unknown } = planTrials(inventory, config);
  for (const found of findTemplates(inventory).findings) outcome.findings.push(found);
  for (const { template, kind } of unknown)
    outcome.findings.push(
      finding('unknown-job-kind', template.resource.place(template.path), { kind }),
    );

  for (const plan of plans) {
    const { template, settings } = plan;
    const [study] = template.studies;
    outcome.findings.push(...reportOn(plan, config));
    outcome.edit(template.resource, (editor) => {
      for (const podPlan of plan.pods) {
        const pod = new PodEditor(editor, template, podPlan);
        skipWebhook(pod);
        joinMesh(pod, config);
        // Sidecars stop in reverse order, so the collector comes last and reports while the others still run.
        addSidecars(pod, config);
        wrapCommand(pod, study && addCollector(pod, study, settings, config));
      }
    });
  }
  outcome.findings.push(...idleSettings(plans, config));
  return outcome.finish();
};
