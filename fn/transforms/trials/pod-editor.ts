import { fail } from '../../findings/finding';
import { TRIAL_NAME_DEFINITION } from '../../katib/command/words';
import type { PlannedTrial } from '../../plan';
import type { PodPlan, SharedVolume } from '../../plan/plan';
import type { Editor } from '../../text/edit/editor';
import { at, type JsonMap, type Path } from '../../text/json';
import { containersOf } from '../../workloads/pod';

type MetadataField = 'labels' | 'annotations';

/** Edits one pod of a template, wherever its kind keeps the parts. */
export class PodEditor {
  private metadata: Path | undefined;

  constructor(
    readonly editor: Editor,
    readonly trial: PlannedTrial,
    readonly plan: PodPlan,
  ) {
    if (!('list' in plan.pod.metadata)) this.metadata = plan.pod.metadata;
  }

  /** A field of the pod's spec. Only for kinds that have one. */
  spec(...fields: Path): Path {
    if (!this.plan.pod.spec) throw new Error('This pod has no spec');
    return [...this.plan.pod.spec, ...fields];
  }

  /** A field of the training container, which may have moved since it was planned. */
  trainer(...fields: Path): Path {
    const { trainer, pod } = this.plan;
    if (!trainer) throw new Error('This pod has no training container');
    return [...(pod.spec ? this.container(trainer.name) : trainer.path), ...fields];
  }

  container(name: string): Path {
    const containers = this.spec('containers');
    const index = this.editor.list(containers).findIndex((one) => at(one, 'name') === name);
    return [...containers, index];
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

  /** For labels that must reach no other pod. */
  setOwnLabels(labels: Readonly<JsonMap>): void {
    const { ownMetadata } = this.plan.pod;
    if (ownMetadata) this.editor.setAll([...ownMetadata, 'labels'], labels);
    else this.setMetadata('labels', labels);
  }

  addSidecar(container: JsonMap & { name: string }): void {
    const { name } = container;
    if (containersOf(this.editor.get(this.spec())).some((other) => other.name === name))
      fail('name-taken', this.trial.template.resource.place(this.plan.pod.path), { name });
    this.editor.append(this.spec('initContainers'), { ...container, restartPolicy: 'Always' });
  }

  addVolume({ volume, mount }: SharedVolume): void {
    this.editor.append(this.spec('volumes'), volume);
    this.editor.append(this.trainer('volumeMounts'), mount);
  }

  /** To be called wherever the plan's text for the trial's name is written. */
  declareTrialName(): void {
    const { undeclared } = this.trial.plan.trialName;
    if (undeclared) this.addIfMissing(['spec', 'trialTemplate', 'trialParameters'], undeclared);
  }

  addTrialNameVariable(): void {
    this.addIfMissing(this.trainer('env'), TRIAL_NAME_DEFINITION);
  }

  private addIfMissing(list: Path, item: JsonMap): void {
    if (!this.editor.list(list).some((present) => at(present, 'name') === item.name))
      this.editor.append(list, item);
  }
}
