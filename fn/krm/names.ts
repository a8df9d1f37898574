/** Kubernetes' rules for names, labels and annotations. */
import type { Flaw } from '../findings/finding';
import { type JsonMap, mapAt, scalarText } from '../text/json';
import { memoize } from '../text/memoize';

const DNS_LABEL = /^[a-z\d](?:[-a-z\d]*[a-z\d])?$/;
/** The name part of a label's or an annotation's key. A label's value has the same form, or is empty. */
const NAME_PART = /^[a-z\d](?:[-\w.]{0,61}[a-z\d])?$/i;
const NAME_PART_RULE = 'at most 63 letters and digits, with - _ . only between them';

export function isDnsLabel(text: string): boolean {
  return text.length <= 63 && DNS_LABEL.test(text);
}

export function isDnsName(text: string): boolean {
  return text.length <= 253 && text.split('.').every((part) => DNS_LABEL.test(part));
}

/** Whether a text is valid as a label's key: an optional DNS name and slash, and then a name. */
export const isLabelKey = memoize((key) => {
  const slash = key.indexOf('/');
  return NAME_PART.test(key.slice(slash + 1)) && (slash < 0 || isDnsName(key.slice(0, slash)));
});

/** Finds the labels and annotations that Kubernetes would refuse. The paths are relative to `metadata`. */
export function* labelProblems(metadata: JsonMap): Iterable<Flaw> {
  for (const field of ['labels', 'annotations']) {
    const isLabel = field === 'labels';
    for (const [key, value] of Object.entries(mapAt(metadata, field))) {
      const path = [field, key];
      // Kubernetes ignores case when it validates an annotation's key.
      if (!isLabelKey(isLabel ? key : key.toLowerCase())) {
        yield [path, `a key is an optional DNS name and slash, then ${NAME_PART_RULE}`];
      } else if (isLabel && !isLabelValue(scalarText(value))) {
        yield [path, `a label's value is ${NAME_PART_RULE}`];
      }
    }
  }
}

function isLabelValue(text: string): boolean {
  return text === '' || NAME_PART.test(text);
}
