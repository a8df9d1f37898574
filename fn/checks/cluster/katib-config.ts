/** Katib's ConfigMap, where the input has it. */
import { finding } from '../../findings/finding';
import { KATIB_CONFIG_KEY, katibConfigIn } from '../../inventory/config-maps';
import { decode } from '../../katib/go/decode';
import { controllerSetting, showsWholeConfig } from '../../katib/katib-config';
import { groupOf } from '../../krm/stored-resource';
import { embeddedValue } from '../../text/embedded';
import { TextError } from '../../text/error';
import { asText, listAt, stringAt } from '../../text/json';
import { linesBefore } from '../../text/lines';
import { JOB_KINDS } from '../../workloads/job-kinds';
import { findTemplates } from '../../workloads/templates';
import type { Check } from '../check';

const ENTRY = ['data', KATIB_CONFIG_KEY];

export const unreadableKatibConfig: Check = function* ({ inventory }) {
  const resource = katibConfigIn(inventory)?.resource;
  const text = stringAt(resource?.source, ...ENTRY);
  if (!resource || text === undefined) return;
  try {
    for (const { kind, path, problem } of decode(embeddedValue(text), 'KatibConfig').losses)
      if (kind === 'unreadable')
        yield finding('katib-config-unreadable', resource.place([...ENTRY, ...path]), { problem });
  } catch (error) {
    if (!(error instanceof TextError)) throw error;
    const place = resource.place(ENTRY);
    const line = place.line && place.line + 1 + linesBefore(text, error.offset);
    yield finding('katib-config-unreadable', { ...place, line }, { problem: error.message });
  }
};

export const unwatchedKinds: Check = function* ({ inventory }) {
  const listed = listAt(controllerSetting(inventory, 'trialResources')).map(asText);
  if (listed.length === 0 && !showsWholeConfig(inventory)) return;
  const watched = listed.length > 0 ? listed : ['Job.v1.batch'];
  for (const { resource, reader, path, owners } of findTemplates(inventory).templates) {
    const job = reader.map(path);
    const [kind, apiVersion] = [asText(job.kind), asText(job.apiVersion)];
    const group = groupOf(apiVersion);
    const entry = `${kind}.${apiVersion.replace(/^.*\//, '')}.${group}`;
    // A watch sees an object in whichever version it was made, unless versions belong to different operators.
    const isVersioned = JOB_KINDS.some((row) => row.kind === kind && row.version);
    const isWatched = (other: string) =>
      isVersioned ? other === entry : other.replace(/\.\w+\./, '/') === `${kind}/${group}`;
    if (owners.length > 0 && !watched.some(isWatched))
      yield finding('kind-not-watched', resource.place([...path, 'kind']), { entry });
  }
};
