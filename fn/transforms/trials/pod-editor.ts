import { fail } from '../../findings/finding';
import { KATIB_TRIAL } from '../../inventory/labels';
import { placeholder, TRIAL_NAME_REFERENCE } from '../../katib/parameters';
import { TRIAL_NAME_VARIABLE } from '../../katib/words';
import type { Editor } from '../../text/editor';
import { at, type Json, type JsonMap, type Path, stringAt } from '../../text/json';
import type { TrialTemplate } from '../../workloads/templates';
import type { PodPlan } from './pod-plan';

type MetadataField = 'labels' | 'annotations';

/** `name`, or the first of `name2`, `name3`... that no item has. */
export function freeName(name: string, items: readonly Json[]): string {
  const taken = new Set(items.map((item) => at(item, 'name')));
  let free = name;
  for (let count = 2; taken.has(free); count++) free = `${name}${count}`;
  return free;
}

/** Edits one pod of a template, wherever its kind keeps the parts. */
export class PodEditor {
  private metadata: Path | undefined;

  constructor(
    readonly editor: Editor,
    readonly template: TrialTemplate,
    readonly plan: PodPlan,
  ) {
    if (!('list' in plan.pod.metadata)) this.metadata = plan.pod.metadata;
  }

  /** A field of the pod's spec. Only for kinds that have one. */
  spec(field: string): Path {
    if (!this.plan.pod.spec) throw new Error('This pod has no spec');
    return [...this.plan.pod.spec, field];
  }

  /** A field of the training container, which may have moved since it was surveyed. */
  trainer(...fields: Path): Path {
    const { trainer, pod } = this.plan;
    if (!trainer) throw new Error('This pod has no training container');
    return [...(pod.spec ? this.container(trainer.name) : trainer.path), ...fields];
  }

  container(name: string): Path {
    const containers = this.spec('containers');
    return [
      ...containers,
      this.editor.list(containers).findIndex((container) => at(container, 'name') === name),
    ];
  }

  /** The path of a label or an annotation. The first call may add the entry that holds them. */
  metadataPath(field: MetadataField, key: string): Path {
    const { metadata } = this.plan.pod;
    this.metadata ??=
      'list' in metadata
        ? [...this.editor.append(metadata.list, metadata.entry), ...metadata.within]
        : metadata;
    return [...this.metadata, field, key];
  }

  setMetadata(field: MetadataField, entries: Readonly<JsonMap>): void {
    for (const [key, value] of Object.entries(entries)) {
      const present =
        (this.metadata && this.editor.get([...this.metadata, field, key])) ??
        at(this.plan.pod[field], key);
      if (present !== value) this.editor.set(this.metadataPath(field, key), value);
    }
  }

  /** The place for a further container of that name, at the end of a list. */
  placeFor(list: 'containers' | 'initContainers', name: string): Path {
    const all = [
      ...this.editor.list(this.spec('containers')),
      ...this.editor.list(this.spec('initContainers')),
    ];
    if (all.some((container) => at(container, 'name') === name)) {
      fail('name-taken', this.template.resource.place(this.plan.pod.path), {
        what: 'container',
        name,
      });
    }
    return [...this.spec(list), this.editor.list(this.spec(list)).length];
  }

  addContainer(list: 'containers' | 'initContainers', container: JsonMap & { name: string }): void {
    this.placeFor(list, container.name);
    this.editor.append(this.spec(list), container);
  }

  /** Adds a volume under a name that is free, and mounts it in the training container. Returns the mount. */
  shareVolume(name: string, source: JsonMap, mount: JsonMap): JsonMap {
    const free = freeName(name, this.editor.list(this.spec('volumes')));
    this.editor.append(this.spec('volumes'), { name: free, ...source });
    this.editor.append(this.trainer('volumeMounts'), { name: free, ...mount });
    return { name: free, ...mount };
  }

  /** Text that becomes the trial's name. An Experiment gets a trial parameter for it, unless it has one. */
  trialName(): string {
    const { resource } = this.template;
    if (resource.kind === 'Trial') return resource.name;
    const path = ['spec', 'trialTemplate', 'trialParameters'];
    const parameters = this.editor.list(path);
    const own = stringAt(
      parameters.find((parameter) => at(parameter, 'reference') === TRIAL_NAME_REFERENCE),
      'name',
    );
    const name = own ?? freeName('trialName', parameters);
    if (own === undefined) this.editor.append(path, { name, reference: TRIAL_NAME_REFERENCE });
    return placeholder(name);
  }

  /** The variable as Katib's webhook writes it. */
  addTrialNameVariable(): void {
    const env = this.trainer('env');
    if (this.editor.list(env).some((variable) => at(variable, 'name') === TRIAL_NAME_VARIABLE))
      return;
    this.editor.append(env, {
      name: TRIAL_NAME_VARIABLE,
      valueFrom: { fieldRef: { fieldPath: `metadata.labels['${KATIB_TRIAL}']` } },
    });
  }
}
