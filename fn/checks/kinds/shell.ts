import { finding } from '../../findings/finding';
import { isStockCollector } from '../../katib/collector';
import type { PodPlan } from '../../plan/plan';
import { stringAt } from '../../text/json';
import { type Check, inUse } from '../check';

const imageOf = ({ trainer }: PodPlan) => stringAt(trainer?.fields, 'image') ?? 'of the runtime';

/** An image that stock Katib runs under `sh` has one, unless its name says otherwise. */
export const imagesWithoutShell: Check = function* ({ trials }) {
  for (const { template, plan } of inUse(trials)) {
    const isCollected = template.owners.some(({ collectorKind }) =>
      isStockCollector(collectorKind),
    );
    const settled = new Set(
      plan.pods
        .filter(({ reporter }) => isCollected && reporter)
        .map(imageOf)
        .filter((image) => !/distroless(?!.*debug)/.test(image)),
    );
    for (const pod of plan.pods) {
      const image = imageOf(pod);
      if (!pod.wrapper || !pod.trainer || settled.has(image)) continue;
      settled.add(image);
      yield finding('image-needs-shell', template.resource.place([...pod.trainer.path, 'image']), {
        image,
      });
    }
  }
};
