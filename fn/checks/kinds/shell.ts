import { finding } from '../../findings/finding';
import { isStockCollector } from '../../katib/collector';
import type { PodPlan } from '../../plan/plan';
import { stringAt } from '../../text/json';
import { type Check, trialsInUse } from '../check';

/** Image names that suggest that there is no shell. The debug variants of distroless images have busybox. */
const NAME_WITHOUT_SHELL = /distroless(?!.*debug)|chisell?ed/;

/**
 * Images whose command will run under `sh`, and that may not have one. Stock Katib runs the command that
 * it collects from under `sh` too, so that image is taken to have a shell unless its name says otherwise.
 */
export const imagesThatNeedShell: Check = function* ({ trials }) {
  for (const { template, plan } of trialsInUse(trials)) {
    const hasStockCollector = template.owners.some(({ collectorKind }) =>
      isStockCollector(collectorKind),
    );
    const isCollectedFrom = ({ reporter }: PodPlan) => hasStockCollector && reporter !== undefined;
    const imagesWithShell = new Set(
      plan.pods
        .filter(isCollectedFrom)
        .map(trainerImage)
        .filter((image) => !NAME_WITHOUT_SHELL.test(image)),
    );

    const reported = new Set<string>();
    for (const pod of plan.pods) {
      const isWrappedByKatib = isCollectedFrom(pod) && pod.reporter !== 'ours';
      const needsShell = pod.wrapper !== undefined || isWrappedByKatib;
      if (!needsShell || !pod.trainer) continue;
      const image = trainerImage(pod);
      if (imagesWithShell.has(image) || reported.has(image)) continue;
      reported.add(image);
      const place = template.resource.place([...pod.trainer.path, 'image']);
      const found = finding('image-needs-shell', place, { image });
      yield NAME_WITHOUT_SHELL.test(image) ? { ...found, severity: 'warning' } : found;
    }
  }
};

/** The fallback completes the words "the image ..." in the finding's message. */
function trainerImage({ trainer }: PodPlan): string {
  return stringAt(trainer?.fields, 'image') ?? 'of the runtime';
}
