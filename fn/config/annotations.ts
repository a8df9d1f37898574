/** The annotations with which one object departs from the config. */
import { isAlwaysError, isCode } from '../findings/catalogue';
import { fail } from '../findings/finding';
import { didYouMean } from '../findings/suggestion';
import type { StoredResource } from '../krm/stored-resource';
import { asText, commaList, type Json, mapAt } from '../text/json';
import { ANNOTATIONS, RECORD_ANNOTATION } from '../undo/record';
import type { Setting } from './settings';

const PREFIX = 'katib-hydrate.dev/';
const SET = `${PREFIX}set`;
const SKIP = `${PREFIX}skip`;
/** On each pod that the admission policy changes. It lists what was changed. */
export const CHANGED_ANNOTATION = `${PREFIX}policy`;
/** Each is another spelling of one line under `set`, and beats it. */
const SHORT = new Map([
  [`${PREFIX}istio`, 'istio.mode'],
  [`${PREFIX}collector`, 'collector.mode'],
]);
const KEYS = [SET, SKIP, ...SHORT.keys()];

export interface OwnSetting extends Setting {
  /** A short annotation is often put on every object, so it need not have a meaning for each. */
  isShort: boolean;
}

export function isChoice(key: string): boolean {
  return key.startsWith(PREFIX) && key !== RECORD_ANNOTATION && key !== CHANGED_ANNOTATION;
}

export function asksToBeSkipped(resource: StoredResource): boolean {
  const text = resource.annotation(SKIP) ?? 'false';
  if (text !== 'true' && text !== 'false')
    refuse(resource, SKIP, `This must be one of true, false, not ${JSON.stringify(text)}`);
  return text === 'true';
}

/** In the order in which they apply. */
export function settingsOf(resource: StoredResource): OwnSetting[] {
  if (!resource.metadataMentions(PREFIX)) return [];
  const annotations = mapAt(resource.stored, ...ANNOTATIONS);
  const short = Object.keys(annotations)
    .filter(isChoice)
    .flatMap((name) => {
      if (!KEYS.includes(name))
        refuse(resource, name, `Unknown annotation${didYouMean(name, KEYS)}`);
      const key = SHORT.get(name);
      const value = asText(annotations[name]);
      return key
        ? { key, value, place: resource.place([...ANNOTATIONS, name]), isShort: true }
        : [];
    });
  const lines = linesOf(resource, annotations[SET] ?? '');
  return [...(RECORD_ANNOTATION in annotations ? lines.flatMap(stillKnown) : lines), ...short];
}

/** What a release stored has to stay readable, though it names an edition, or a finding that is gone or an error now. */
function stillKnown(setting: OwnSetting): OwnSetting[] {
  if (setting.key !== 'findings.suppress') return setting.key === 'edition' ? [] : [setting];
  const codes = commaList(setting.value);
  const known = codes.filter((code) => isCode(code) && !isAlwaysError(code));
  return [{ ...setting, value: known.join(',') }];
}

function linesOf(resource: StoredResource, text: Json): OwnSetting[] {
  if (typeof text !== 'string')
    return refuse(resource, SET, 'This must be a string of KEY=VALUE lines');
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '' && !line.startsWith('#'))
    .map((line) => {
      const [, key, value = ''] = /^([^=\s]+)=(.*)$/.exec(line) ?? [];
      return key === undefined
        ? refuse(resource, SET, `Each line must be KEY=VALUE, not ${JSON.stringify(line)}`)
        : { key, value, place: resource.place([...ANNOTATIONS, SET]), isShort: false };
    });
}

function refuse(resource: StoredResource, annotation: string, problem: string): never {
  return fail('invalid-annotation', resource.place([...ANNOTATIONS, annotation]), { problem });
}
