/** Where a wrapped command does not run, or is not collected, quite as the bare one. */
import { finding } from '../../findings/finding';
import { asText, at } from '../../text/json';
import type { Check } from '../check';

export const wrapperDifferences: Check = function* ({ trials }) {
  for (const { template, plan } of trials) {
    for (const { trainer, wrapper } of plan.pods) {
      if (!trainer || !wrapper) continue;
      if (wrapper.collectsMore)
        yield finding('script-collects-more', template.resource.place(trainer.path), {});
      for (const name of trainer.env.map((variable) => asText(at(variable, 'name')))) {
        const isPassedOn =
          /^[A-Za-z_]\w*$/.test(name.replace(/\$\{.*?\}/g, '_')) ||
          trainer.command.items.some((item) => item.startsWith(`${name}=`));
        if (!isPassedOn)
          yield finding('variable-dropped', template.resource.place([...trainer.path, 'env']), {
            name,
          });
      }
    }
  }
};
