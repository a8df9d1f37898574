/** Finds every trial template in the input. */
import { readObjectSettings } from '../config/annotations';
import { fail, finding, type Finding } from '../findings/finding';
import { awaitsHashSuffix, findConfigMap, hasHashSuffix } from '../inventory/config-maps';
import type { Inventory } from '../inventory/inventory';
import { KATIB_COMPONENT } from '../katib/labels';
import { ownerOf, type TrialOwner } from '../katib/trial-owner';
import type { Resource } from '../krm/resource';
import { embeddedDocument, embeddedMap, embeddedValueOrError } from '../text/embedded';
import { TextError } from '../text/error';
import { isAbsent, isMap, type Path, scalarText, stringAt, valueAt } from '../text/json';
import { createLimitCounter } from '../text/limits';
import { hasRecord } from '../undo/record';
import { StrictReader } from '../krm/strict-reader';

export interface TrialTemplate {
  /** The Experiment, Trial or ConfigMap that holds the template. */
  resource: Resource;
  /** The path of the job within that resource. */
  path: Path;
  reader: StrictReader;
  /** The template is in a ConfigMap, so Experiments that are not in the input may use it too. */
  isShared: boolean;
  /** The Experiments or Trials in the input that use the template. There is exactly one, unless it is shared. */
  owners: TrialOwner[];
}

/** The Experiment or Trial that holds a template inline. Undefined for a template in a ConfigMap. */
export function inlineOwner({ isShared, owners }: TrialTemplate): TrialOwner | undefined {
  return isShared ? undefined : owners[0];
}

export interface TemplateSearch {
  templates: TrialTemplate[];
  findings: Finding[];
}

export const REFERENCE_FIELDS = ['configMapName', 'configMapNamespace', 'templatePath'];
const REFERENCE_PATH = ['spec', 'trialTemplate', 'configMap'];

export interface TemplateReference {
  name: string;
  namespace: string | undefined;
  key: string;
  /** Undefined if the ConfigMap is not in the input. */
  configMap: Resource | undefined;
}

/** An Experiment's reference to a template in a ConfigMap. Undefined unless it names both a ConfigMap and a key. */
export function templateReference(
  experiment: Resource,
  inventory: Inventory,
): TemplateReference | undefined {
  const reference = valueAt(experiment.source, ...REFERENCE_PATH);
  const fields = REFERENCE_FIELDS.map((field) => stringAt(reference, field));
  const [name, namespace, key] = fields;
  if (name === undefined || key === undefined) return undefined;
  const lookUp = () => findConfigMap(inventory, name, namespace, key);
  return {
    name,
    namespace,
    key,
    configMap: inventory.cached(`template ${fields.join('/')}`, lookUp),
  };
}

export function findTemplates(inventory: Inventory): TemplateSearch {
  return inventory.cached(findTemplates, () => {
    const finder = new TemplateFinder(inventory);
    for (const resource of inventory.editableAmong(inventory.experimentsAndTrials)) {
      finder.addTemplateOf(ownerOf(resource, inventory));
    }
    for (const configMap of inventory.editableAmong(inventory.ofKind('', 'ConfigMap'))) {
      finder.addTemplatesIfLabelled(configMap);
    }
    return finder;
  });
}

class TemplateFinder implements TemplateSearch {
  readonly templates: TrialTemplate[] = [];
  readonly findings: Finding[] = [];
  /** Limits how many values YAML aliases may add to all the shared templates together. */
  private readonly countAliasedValues = createLimitCounter('aliasedInAll');
  /** The shared templates found so far, by ConfigMap and key. */
  private readonly shared = new Map<Resource, Map<string, TrialTemplate>>();

  constructor(private readonly inventory: Inventory) {}

  addTemplateOf(owner: TrialOwner): void {
    const { resource, optionsPath, collectorPath, isTrial } = owner;
    const reader = new StrictReader(resource);
    const path = [...optionsPath, isTrial ? 'runSpec' : 'trialSpec'];
    // The reader refuses each of these if it is not a map.
    const mapPaths = [['spec'], optionsPath, path, collectorPath, [...collectorPath, 'collector']];
    for (const mapPath of mapPaths) reader.map(mapPath);
    if (!isAbsent(reader.get(path))) {
      this.templates.push({ resource, path, reader, isShared: false, owners: [owner] });
    } else if (!isTrial) {
      this.addReferencedTemplate(owner, reader);
    }
  }

  /** Katib's UI offers the templates in each ConfigMap with this label, so they count even if no Experiment in the input uses them. */
  addTemplatesIfLabelled(configMap: Resource): void {
    // A search of the text spares parsing the other ConfigMaps.
    if (!configMap.metadataMayContain('trial-templates')) return;
    if (this.inventory.labelsOf(configMap)[KATIB_COMPONENT] !== 'trial-templates') return;
    for (const [key, text] of Object.entries(new StrictReader(configMap).map(['data']))) {
      if (typeof text === 'string' && stringAt(embeddedMap(text), 'kind')) {
        this.getOrAddSharedTemplate(configMap, key);
      } else {
        this.findings.push(finding('template-unreadable', configMap.place(['data', key]), {}));
      }
    }
  }

  private addReferencedTemplate(owner: TrialOwner, reader: StrictReader): void {
    const experiment = owner.resource;
    // The reader refuses a reference that is not a map.
    reader.map(REFERENCE_PATH);
    const reference = templateReference(experiment, this.inventory);
    // The admission checks report a reference that is incomplete.
    if (!reference) return;
    const { name, namespace, key, configMap } = reference;
    if (!configMap) {
      this.reportMissing(experiment, `ConfigMap ${namespace ?? ''}/${name}`);
      return;
    }
    const text = stringAt(configMap.source, 'data', key);
    if (text === undefined) {
      this.reportMissing(experiment, `ConfigMap ${configMap.name} has no key ${key}`);
      return;
    }
    if (this.inventory.isContext(configMap) && !hasRecord(configMap)) {
      const what = `ConfigMap ${configMap.name} is only context, and is not hydrated`;
      this.reportMissing(experiment, what);
      return;
    }

    this.reportIfRenamed(experiment, reference, configMap);
    // Other Experiments may share the template, so one Experiment cannot choose its Istio mode.
    const istioMode = readObjectSettings(experiment).find(
      (setting) => setting.key === 'istio.mode',
    );
    if (istioMode) {
      const where = 'on an Experiment whose template is in a ConfigMap';
      this.findings.push(finding('annotation-ignored', istioMode.place, { where }));
    }
    if (this.inventory.isSkipped(configMap)) return;
    failUnlessOneObject(configMap, key, text);
    this.getOrAddSharedTemplate(configMap, key).owners.push(owner);
  }

  private reportMissing(experiment: Resource, what: string): void {
    this.findings.push(finding('template-missing', experiment.place(REFERENCE_PATH), { what }));
  }

  /** kustomize can rename or move a ConfigMap without updating an Experiment's reference to it. */
  private reportIfRenamed(
    experiment: Resource,
    { name, namespace = '' }: TemplateReference,
    configMap: Resource,
  ): void {
    const wanted = `${namespace}/${name}`;
    const pendingSuffix = awaitsHashSuffix(configMap) ? '-HASH' : '';
    const actual = `${configMap.namespace ?? namespace}/${configMap.name}${pendingSuffix}`;
    if (actual === wanted) return;
    const place = experiment.place(REFERENCE_PATH);
    const found = finding('template-reference-stale', place, { wanted, actual });
    // Once the name has its hash, kustomize's build is over and nothing will update the reference.
    // A ConfigMap that is already hydrated gets only a warning, so that earlier output still renders.
    const isError = hasHashSuffix(configMap) && !hasRecord(configMap);
    this.findings.push(isError ? { ...found, severity: 'error' } : found);
  }

  private getOrAddSharedTemplate(resource: Resource, key: string): TrialTemplate {
    const byKey = this.shared.get(resource) ?? new Map<string, TrialTemplate>();
    const known = byKey.get(key);
    if (known) return known;
    const path = ['data', key];
    this.countAliasedValues(
      embeddedDocument(scalarText(valueAt(resource.source, ...path))).aliasedValues,
    );
    const reader = new StrictReader(resource, path);
    const template = { resource, path, reader, isShared: true, owners: [] };
    byKey.set(key, template);
    this.shared.set(resource, byKey);
    this.templates.push(template);
    return template;
  }
}

function failUnlessOneObject(configMap: Resource, key: string, text: string): void {
  const entry = ['data', key];
  const value = embeddedValueOrError(text);
  if (value instanceof TextError) {
    fail(value.code, configMap.placeOfError(entry, value), { problem: value.message });
  }
  if (!isMap(value)) {
    fail('wrong-shape', configMap.place(entry), { expected: 'the YAML of one object' });
  }
}
