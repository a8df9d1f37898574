/** Finds every trial template in the input. */
import { settingsOf } from '../config/annotations';
import { fail, finding, type Finding } from '../findings/finding';
import { awaitsHash, findConfigMap, hasHash } from '../inventory/config-maps';
import type { Inventory } from '../inventory/inventory';
import { KATIB_COMPONENT } from '../katib/labels';
import { type TrialOwner, ownerOf } from '../katib/trial-owner';
import type { Resource } from '../krm/resource';
import { documentIn, embeddedMap, embeddedOrError } from '../text/embedded';
import { TextError } from '../text/error';
import { asText, at, isAbsent, isMap, type Path, stringAt } from '../text/json';
import { budgetOf } from '../text/limits';
import { hasRecord } from '../undo/record';
import { StrictReader } from '../krm/strict-reader';

export interface TrialTemplate {
  /** The Experiment, Trial or ConfigMap that holds it. */
  resource: Resource;
  path: Path;
  reader: StrictReader;
  /** It is in a ConfigMap, so Experiments that are not in the input may use it too. */
  isShared: boolean;
  /** The Experiments or Trials in the input that use it: exactly one, unless it is shared. */
  owners: TrialOwner[];
}

/** The Experiment or Trial that holds a template inline. */
export function soleOwner({ isShared, owners }: TrialTemplate): TrialOwner | undefined {
  return isShared ? undefined : owners[0];
}

export interface TemplateSearch {
  templates: TrialTemplate[];
  findings: Finding[];
}

export const REFERENCE_FIELDS = ['configMapName', 'configMapNamespace', 'templatePath'];
const REFERENCE = ['spec', 'trialTemplate', 'configMap'];

export interface TemplateReference {
  name: string;
  namespace: string | undefined;
  key: string;
  /** Undefined if it is not in the input. */
  configMap: Resource | undefined;
}

/** Where an Experiment keeps its template, if it names a ConfigMap and a key. */
export function templateReference(
  experiment: Resource,
  inventory: Inventory,
): TemplateReference | undefined {
  const fields = REFERENCE_FIELDS.map((field) => stringAt(experiment.source, ...REFERENCE, field));
  const [name, namespace, key] = fields;
  if (name === undefined || key === undefined) return undefined;
  const lookUp = () => findConfigMap(inventory, name, namespace, key);
  return {
    name,
    namespace,
    key,
    configMap: inventory.once(`template ${fields.join('/')}`, lookUp),
  };
}

export function findTemplates(inventory: Inventory): TemplateSearch {
  return inventory.once(findTemplates, () => {
    const search = new Search(inventory);
    for (const resource of inventory.active(inventory.sweeps))
      search.addOwner(ownerOf(resource, inventory));
    for (const configMap of inventory.active(inventory.ofKind('', 'ConfigMap')))
      search.addIfLabelled(configMap);
    return search;
  });
}

class Search implements TemplateSearch {
  readonly templates: TrialTemplate[] = [];
  readonly findings: Finding[] = [];
  private readonly spendAliased = budgetOf('aliasedInAll');
  private readonly shared = new Map<Resource, Map<string, TrialTemplate>>();

  constructor(private readonly inventory: Inventory) {}

  addOwner(owner: TrialOwner): void {
    const { resource, optionsPath, collectorPath, isTrial } = owner;
    const reader = new StrictReader(resource);
    const path = [...optionsPath, isTrial ? 'runSpec' : 'trialSpec'];
    const collector = [...collectorPath, 'collector'];
    for (const map of [['spec'], optionsPath, path, collectorPath, collector]) reader.map(map);
    if (!isAbsent(reader.get(path)))
      this.templates.push({ resource, path, reader, isShared: false, owners: [owner] });
    else if (!isTrial) this.addReferenced(owner, reader);
  }

  addIfLabelled(configMap: Resource): void {
    const labels = configMap.metadataMentions('trial-templates')
      ? this.inventory.labelsOf(configMap)
      : {};
    if (labels[KATIB_COMPONENT] !== 'trial-templates') return;
    for (const [key, text] of Object.entries(new StrictReader(configMap).map(['data']))) {
      if (typeof text === 'string' && stringAt(embeddedMap(text), 'kind'))
        this.sharedTemplate(configMap, key);
      else this.findings.push(finding('template-unreadable', configMap.place(['data', key]), {}));
    }
  }

  private addReferenced(owner: TrialOwner, reader: StrictReader): void {
    const { resource } = owner;
    reader.map(REFERENCE);
    const reference = templateReference(resource, this.inventory);
    // The admission checks report a reference that is incomplete.
    if (!reference) return;
    const { name, namespace, key, configMap } = reference;
    const text = stringAt(configMap?.source, 'data', key);
    const isLeftRaw = configMap && this.inventory.isContext(configMap) && !hasRecord(configMap);
    if (!configMap || text === undefined || isLeftRaw) {
      const what = configMap
        ? `ConfigMap ${configMap.name} ${text === undefined ? `has no key ${key}` : 'is only context, and is not hydrated'}`
        : `ConfigMap ${namespace ?? ''}/${name}`;
      this.findings.push(finding('template-missing', resource.place(REFERENCE), { what }));
      return;
    }
    const wanted = `${namespace ?? ''}/${name}`;
    const actual = `${configMap.namespace ?? namespace ?? ''}/${configMap.name}${awaitsHash(configMap) ? '-HASH' : ''}`;
    if (actual !== wanted) {
      const found = finding('template-reference-stale', resource.place(REFERENCE), {
        wanted,
        actual,
      });
      // What a release has already written must go on rendering.
      const isSure = hasHash(configMap) && !hasRecord(configMap);
      this.findings.push(isSure ? { ...found, severity: 'error' } : found);
    }
    const mesh = settingsOf(resource).find(({ key }) => key === 'istio.mode');
    const where = 'on an Experiment whose template is in a ConfigMap';
    if (mesh) this.findings.push(finding('annotation-ignored', mesh.place, { where }));
    if (this.inventory.isSkipped(configMap)) return;
    requireObject(configMap, key, text);
    this.sharedTemplate(configMap, key).owners.push(owner);
  }

  private sharedTemplate(resource: Resource, key: string): TrialTemplate {
    const byKey = this.shared.get(resource) ?? new Map<string, TrialTemplate>();
    const known = byKey.get(key);
    if (known) return known;
    const path = ['data', key];
    this.spendAliased(documentIn(asText(at(resource.source, ...path))).aliasedValues);
    const reader = new StrictReader(resource, path);
    const template = { resource, path, reader, isShared: true, owners: [] };
    this.shared.set(resource, byKey.set(key, template));
    this.templates.push(template);
    return template;
  }
}

function requireObject(configMap: Resource, key: string, text: string): void {
  const entry = ['data', key];
  const value = embeddedOrError(text);
  if (value instanceof TextError)
    fail(value.code, configMap.placeOfError(entry, value), { problem: value.message });
  if (!isMap(value))
    fail('wrong-shape', configMap.place(entry), { expected: 'the YAML of one object' });
}
