import { finding } from '../../findings/finding';
import { isStockCollector } from '../../katib/collector';
import type { PodPlan } from '../../plan/plan';
import { stringAt } from '../../text/json';
import { type Check, inUse } from '../check';

const imageOf = ({ trainer }: PodPlan) => stringAt(trainer?.fields, 'image') ?? 'of the runtime';

/** The debug variants of distroless images have busybox. */
const NO_SHELL = /distroless(?!.*debug)|chisell?ed/;

/** An image that stock Katib runs under `sh` has one, unless its name says otherwise. */
export const imagesWithoutShell: Check = function* ({ trials }) {
  for (const { template, plan } of inUse(trials)) {
    const hasStockCollector = template.owners.some(({ collectorKind }) =>
      isStockCollector(collectorKind),
    );
    const isCollected = ({ reporter }: PodPlan) => hasStockCollector && reporter !== undefined;
    const settled = new Set(
      plan.pods
        .filter(isCollected)
        .map(imageOf)
        .filter((image) => !NO_SHELL.test(image)),
    );
    for (const pod of plan.pods) {
      const image = imageOf(pod);
      const isWrappedByKatib = isCollected(pod) && pod.reporter !== 'ours';
      const isWrapped = pod.wrapper !== undefined || isWrappedByKatib;
      if (!isWrapped || !pod.trainer || settled.has(image)) continue;
      settled.add(image);
      const place = template.resource.place([...pod.trainer.path, 'image']);
      const found = finding('image-needs-shell', place, { image });
      yield NO_SHELL.test(image) ? { ...found, severity: 'warning' } : found;
    }
  }
};
