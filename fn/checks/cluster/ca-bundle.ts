import { finding } from '../../findings/finding';
import { katibWebhooks } from '../../katib/install';
import { stringAt } from '../../text/json';
import type { Check } from '../check';

const BUNDLE_PATH = ['clientConfig', 'caBundle'];

/** Katib's webhooks whose caBundle is no certificate. Each sync would write it over the real bundle. */
export const placeholderCaBundles: Check = function* ({ inventory }) {
  for (const { resource, path, value } of katibWebhooks(inventory)) {
    const bundle = stringAt(value, ...BUNDLE_PATH);
    if (bundle === undefined || inventory.isSkipped(resource)) continue;
    const isCertificate = Buffer.from(bundle, 'base64').includes('-----BEGIN ');
    if (!isCertificate) {
      yield finding('placeholder-ca-bundle', resource.place([...path, ...BUNDLE_PATH]), {});
    }
  }
};
