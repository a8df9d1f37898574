/** Reads the `katib-hydrate.dev/` annotations with which a user overrides the config for one object. */
import { isAlwaysError, isCode } from '../findings/catalogue';
import { fail } from '../findings/finding';
import { didYouMean } from '../findings/did-you-mean';
import type { StoredResource } from '../krm/stored-resource';
import { type Json, mapAt, scalarText, splitCommaList } from '../text/json';
import { ANNOTATIONS_PATH, RECORD_ANNOTATION } from '../undo/record';
import type { Setting } from './settings';

const PREFIX = 'katib-hydrate.dev/';
const SET_ANNOTATION = `${PREFIX}set`;
const SKIP_ANNOTATION = `${PREFIX}skip`;
/** The admission policy puts this on each pod that it changes, with a list of what it changed. */
export const POLICY_CHANGES_ANNOTATION = `${PREFIX}policy`;
/** Each of these annotations is a shorthand for one setting, and overrides a line of `set` with the same key. */
const SHORTHANDS = new Map([
  [`${PREFIX}istio`, 'istio.mode'],
  [`${PREFIX}collector`, 'collector.mode'],
]);
const KNOWN_ANNOTATIONS = [SET_ANNOTATION, SKIP_ANNOTATION, ...SHORTHANDS.keys()];

export interface ObjectSetting extends Setting {
  /** A shorthand is often put on every object at once, so it is allowed on objects that it has no meaning for. */
  isShorthand: boolean;
}

/** Whether an annotation is one that users write, as opposed to one that this tool writes. */
export function isUserAnnotation(key: string): boolean {
  return key.startsWith(PREFIX) && key !== RECORD_ANNOTATION && key !== POLICY_CHANGES_ANNOTATION;
}

export function asksToBeSkipped(resource: StoredResource): boolean {
  const text = resource.annotation(SKIP_ANNOTATION) ?? 'false';
  if (text !== 'true' && text !== 'false') {
    refuse(
      resource,
      SKIP_ANNOTATION,
      `This must be one of true, false, not ${JSON.stringify(text)}`,
    );
  }
  return text === 'true';
}

/** Reads the settings in an object's annotations. A later setting overrides an earlier one. */
export function readObjectSettings(resource: StoredResource): ObjectSetting[] {
  if (!resource.metadataMayContain(PREFIX)) return [];
  const annotations = mapAt(resource.stored, ...ANNOTATIONS_PATH);

  const shorthands: ObjectSetting[] = [];
  for (const name of Object.keys(annotations).filter(isUserAnnotation)) {
    if (!KNOWN_ANNOTATIONS.includes(name)) {
      refuse(resource, name, `Unknown annotation${didYouMean(name, KNOWN_ANNOTATIONS)}`);
    }
    const key = SHORTHANDS.get(name);
    if (key === undefined) continue;
    const place = resource.place([...ANNOTATIONS_PATH, name]);
    shorthands.push({ key, value: scalarText(annotations[name]), place, isShorthand: true });
  }

  const written = parseSetAnnotation(resource, annotations[SET_ANNOTATION] ?? '');
  const isHydrated = RECORD_ANNOTATION in annotations;
  const settings = isHydrated ? written.flatMap(withoutObsoleteParts) : written;
  return [...settings, ...shorthands];
}

/**
 * An object that an earlier release hydrated has to stay readable. So this drops what such a release
 * accepted and this one does not: the setting `edition`, and the codes of findings that no longer exist
 * or can no longer be suppressed.
 */
function withoutObsoleteParts(setting: ObjectSetting): ObjectSetting[] {
  if (setting.key === 'edition') return [];
  if (setting.key !== 'findings.suppress') return [setting];
  const codes = splitCommaList(setting.value);
  const known = codes.filter((code) => isCode(code) && !isAlwaysError(code));
  return [{ ...setting, value: known.join(',') }];
}

function parseSetAnnotation(resource: StoredResource, text: Json): ObjectSetting[] {
  if (typeof text !== 'string') {
    return refuse(resource, SET_ANNOTATION, 'This must be a string of KEY=VALUE lines');
  }
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '' && !line.startsWith('#'))
    .map((line) => {
      const [, key, value = ''] = /^([^=\s]+)=(.*)$/.exec(line) ?? [];
      if (key === undefined) {
        refuse(
          resource,
          SET_ANNOTATION,
          `Each line must be KEY=VALUE, not ${JSON.stringify(line)}`,
        );
      }
      const place = resource.place([...ANNOTATIONS_PATH, SET_ANNOTATION]);
      return { key, value, place, isShorthand: false };
    });
}

function refuse(resource: StoredResource, annotation: string, problem: string): never {
  return fail('invalid-annotation', resource.place([...ANNOTATIONS_PATH, annotation]), { problem });
}
