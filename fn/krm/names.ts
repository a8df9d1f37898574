/** Kubernetes' rules for names, labels and annotations. */
import type { Flaw } from '../findings/finding';
import { asText, type JsonMap, mapAt } from '../text/json';
import { memoize } from '../text/memoize';

const DNS_LABEL = /^[a-z\d](?:[-a-z\d]*[a-z\d])?$/;
const WORD = /^[a-z\d](?:[-\w.]{0,61}[a-z\d])?$/i;
const WORD_RULE = 'at most 63 letters and digits, with - _ . only between them';

export function isDnsLabel(text: string): boolean {
  return text.length <= 63 && DNS_LABEL.test(text);
}

export function isDnsName(text: string): boolean {
  return text.length <= 253 && text.split('.').every((part) => DNS_LABEL.test(part));
}

export const isKey = memoize((key) => {
  const slash = key.indexOf('/');
  return WORD.test(key.slice(slash + 1)) && (slash < 0 || isDnsName(key.slice(0, slash)));
});

/** Of labels and annotations. Paths start at the metadata. */
export function* labelProblems(metadata: JsonMap): Iterable<Flaw> {
  for (const field of ['labels', 'annotations']) {
    for (const [key, value] of Object.entries(mapAt(metadata, field))) {
      const isLabel = field === 'labels';
      const path = [field, key];
      if (!isKey(isLabel ? key : key.toLowerCase()))
        yield [path, `a key is an optional DNS name and slash, then ${WORD_RULE}`];
      else if (isLabel && !WORD.test(asText(value) || 'empty'))
        yield [path, `a label's value is ${WORD_RULE}`];
    }
  }
}
