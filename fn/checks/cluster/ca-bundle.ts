import { finding } from '../../findings/finding';
import { katibWebhooks } from '../../katib/install';
import { stringAt } from '../../text/json';
import type { Check } from '../check';

const FIELD = ['clientConfig', 'caBundle'];

export const placeholderBundles: Check = function* ({ inventory }) {
  for (const { resource, path, value } of katibWebhooks(inventory)) {
    const bundle = stringAt(value, ...FIELD);
    const isReal = bundle === undefined || Buffer.from(bundle, 'base64').includes('-----BEGIN ');
    if (!isReal && !inventory.isSkipped(resource))
      yield finding('placeholder-ca-bundle', resource.place([...path, ...FIELD]), {});
  }
};
