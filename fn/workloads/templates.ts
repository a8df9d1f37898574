/** Finds every trial template in the input. */
import { choicePath, choicesOf } from '../config/annotations';
import { fail, finding, type Finding } from '../findings/finding';
import { awaitsHash, findConfigMap } from '../inventory/config-maps';
import type { Inventory } from '../inventory/inventory';
import { KATIB_COMPONENT } from '../inventory/labels';
import { type Study, studyOf } from '../katib/study';
import type { Resource } from '../krm/resource';
import { embeddedMap, embeddedValue } from '../text/embedded';
import { TextError } from '../text/error';
import { at, isAbsent, type Path, stringAt } from '../text/json';
import { linesBefore } from '../text/lines';
import { Shaped } from './shaped';

export interface TrialTemplate {
  /** The Experiment, Trial or ConfigMap that holds it. */
  resource: Resource;
  path: Path;
  shaped: Shaped;
  /** It is in a ConfigMap, so Experiments that are not in the input may use it too. */
  isShared: boolean;
  /** Those in the input that use it: exactly one, unless it is shared. */
  studies: Study[];
}

export interface TemplateSearch {
  templates: TrialTemplate[];
  findings: Finding[];
}

export const REFERENCE_FIELDS = ['configMapName', 'configMapNamespace', 'templatePath'];
const REFERENCE = ['spec', 'trialTemplate', 'configMap'];

export function findTemplates(inventory: Inventory): TemplateSearch {
  return inventory.once(findTemplates, () => {
    const search = new Search(inventory);
    for (const resource of inventory.active([...inventory.experiments, ...inventory.trials]))
      search.addStudy(studyOf(resource, inventory));
    for (const configMap of inventory.active(inventory.ofKind('', 'ConfigMap')))
      search.addIfLabelled(configMap);
    return search;
  });
}

class Search implements TemplateSearch {
  readonly templates: TrialTemplate[] = [];
  readonly findings: Finding[] = [];
  private readonly shared: TrialTemplate[] = [];

  constructor(private readonly inventory: Inventory) {}

  addStudy(study: Study): void {
    const { resource, settingsPath, isTrial } = study;
    const shaped = new Shaped(resource);
    const path = [...settingsPath, isTrial ? 'runSpec' : 'trialSpec'];
    for (const map of [
      ['spec'],
      settingsPath,
      path,
      study.collectorPath,
      [...study.collectorPath, 'collector'],
    ])
      shaped.map(map);
    if (!isAbsent(shaped.get(path)))
      this.templates.push({ resource, path, shaped, isShared: false, studies: [study] });
    else if (!isTrial) this.addReferenced(study, shaped);
  }

  addIfLabelled(configMap: Resource): void {
    if (
      !configMap.metadataMentions('trial-templates') ||
      at(configMap.source, 'metadata', 'labels', KATIB_COMPONENT) !== 'trial-templates'
    )
      return;
    for (const [key, text] of Object.entries(new Shaped(configMap).map(['data']))) {
      if (typeof text === 'string' && stringAt(embeddedMap(text), 'kind'))
        this.sharedTemplate(configMap, key);
      else this.findings.push(finding('template-unreadable', configMap.place(['data', key]), {}));
    }
  }

  private addReferenced(study: Study, shaped: Shaped): void {
    const { resource } = study;
    const reference = shaped.map(REFERENCE);
    const [name, namespace, key] = REFERENCE_FIELDS.map((field) => stringAt(reference, field));
    // The admission checks report a reference that is incomplete.
    if (name === undefined || key === undefined) return;
    const configMap = findConfigMap(this.inventory, name, namespace, key);
    const text = stringAt(configMap?.source, 'data', key);
    if (!configMap || text === undefined) {
      const what = configMap
        ? `ConfigMap ${configMap.name} has no key ${key}`
        : `ConfigMap ${namespace ?? ''}/${name}`;
      this.findings.push(finding('template-missing', resource.place(REFERENCE), { what }));
      return;
    }
    if (
      configMap.name !== name ||
      awaitsHash(configMap) ||
      (configMap.namespace ?? namespace) !== namespace
    ) {
      const actual = `${configMap.namespace ?? namespace ?? ''}/${configMap.name}${awaitsHash(configMap) ? '-HASH' : ''}`;
      this.findings.push(
        finding('template-reference-stale', resource.place(REFERENCE), {
          wanted: `${namespace ?? ''}/${name}`,
          actual,
        }),
      );
    }
    const choices = choicesOf(resource);
    if (choices.istio)
      this.findings.push(
        finding('annotation-ignored', resource.place(choicePath('istio')), {
          where: 'on an Experiment whose template is in a ConfigMap',
        }),
      );
    if (this.inventory.isSkipped(configMap)) return;
    requireObject(configMap, key, text);
    this.sharedTemplate(configMap, key).studies.push(study);
  }

  private sharedTemplate(resource: Resource, key: string): TrialTemplate {
    const known = this.shared.find(
      (template) => template.resource === resource && template.path[1] === key,
    );
    if (known) return known;
    const path = ['data', key];
    const template = {
      resource,
      path,
      shaped: new Shaped(resource, path),
      isShared: true,
      studies: [],
    };
    this.shared.push(template);
    this.templates.push(template);
    return template;
  }
}

function requireObject(configMap: Resource, key: string, text: string): void {
  const place = configMap.place(['data', key]);
  try {
    embeddedValue(text);
  } catch (error) {
    if (!(error instanceof TextError)) throw error;
    fail(
      error.code,
      { ...place, line: place.line && place.line + 1 + linesBefore(text, error.offset) },
      { problem: error.message },
    );
  }
  if (!embeddedMap(text)) fail('wrong-shape', place, { expected: 'the YAML of one object' });
}
