/** The annotations with which one object departs from the config. */
import { fail } from '../findings/finding';
import { didYouMean } from '../findings/suggestion';
import { RECORD_ANNOTATION } from '../undo/record';
import type { Resource } from '../krm/resource';
import { asText, mapAt, type Path } from '../text/json';
import { COLLECTOR_MODES, type CollectorMode, ISTIO_MODES, type IstioMode } from './config';

const PREFIX = 'katib-hydrate.dev/';
const CHOICES = { istio: ISTIO_MODES, collector: COLLECTOR_MODES, skip: ['true', 'false'] };
export const SET_ANNOTATION = `${PREFIX}set`;
const KEYS = [...Object.keys(CHOICES).map((name) => PREFIX + name), SET_ANNOTATION];

export interface Choices {
  istio?: IstioMode;
  collector?: CollectorMode;
  skip?: 'true' | 'false';
}

export function choicePath(name: keyof Choices): Path {
  return ['metadata', 'annotations', PREFIX + name];
}

export function isChoice(key: string): boolean {
  return key.startsWith(PREFIX) && key !== RECORD_ANNOTATION;
}

export function choicesOf(resource: Resource): Choices {
  if (!resource.metadataMentions(PREFIX)) return {};
  const choices: Record<string, string> = {};
  for (const [key, value] of Object.entries(mapAt(resource.stored, 'metadata', 'annotations'))) {
    if (!isChoice(key) || key === SET_ANNOTATION) continue;
    const refuse = (problem: string) =>
      fail('invalid-annotation', resource.place(['metadata', 'annotations', key]), { problem });
    if (!KEYS.includes(key)) refuse(`Unknown annotation${didYouMean(key, KEYS)}`);
    const name = key.slice(PREFIX.length) as keyof Choices;
    const allowed: readonly string[] = CHOICES[name];
    if (!allowed.includes(asText(value)))
      refuse(`This must be one of ${allowed.join(', ')}, not ${JSON.stringify(value)}`);
    choices[name] = asText(value);
  }
  return choices;
}
