import { fail } from '../../findings/finding';
import { TRIAL_NAME_DEFINITION } from '../../katib/command/words';
import type { PlannedTrial } from '../../plan';
import type { PodPlan, SharedVolume } from '../../plan/plan';
import type { Editor } from '../../text/edit/editor';
import { type JsonMap, type Path, valueAt } from '../../text/json';
import { containersOf } from '../../workloads/pod';

type MetadataField = 'labels' | 'annotations';

/** Edits one pod of a template. It hides where each kind of job keeps the pod's spec, metadata and trainer. */
export class PodEditor {
  /** The path of the pod's metadata. It is undefined while that belongs in a list entry that is not added yet. */
  private metadata: Path | undefined;

  constructor(
    readonly editor: Editor,
    readonly trial: PlannedTrial,
    readonly plan: PodPlan,
  ) {
    if (!('list' in plan.pod.metadata)) this.metadata = plan.pod.metadata;
  }

  /** The path of a field of the pod's spec. It throws for a kind of job that has no pod spec. */
  specPath(...fields: Path): Path {
    if (!this.plan.pod.spec) throw new Error('This pod has no spec');
    return [...this.plan.pod.spec, ...fields];
  }

  /** The path of a field of the trainer. Earlier edits may have moved the trainer, so it is found by its name. */
  trainerPath(...fields: Path): Path {
    const { trainer, pod } = this.plan;
    if (!trainer) throw new Error('This pod has no training container');
    const container = pod.spec ? this.containerPath(trainer.name) : trainer.path;
    return [...container, ...fields];
  }

  containerPath(name: string): Path {
    const containers = this.specPath('containers');
    const index = this.editor
      .list(containers)
      .findIndex((container) => valueAt(container, 'name') === name);
    return [...containers, index];
  }

  /**
   * The path of a label or an annotation. A TrainJob's pod has no metadata of its own to edit, and gets
   * it from a patch in a list. For such a pod, the first call appends an empty patch to that list.
   */
  metadataPath(field: MetadataField, key: string): Path {
    const place = this.plan.pod.metadata;
    if (!('list' in place)) return [...place, field, key];
    this.metadata ??= [...this.editor.append(place.list, place.entry), ...place.within];
    return [...this.metadata, field, key];
  }

  /** Sets labels or annotations, except those that the pod already has or inherits with the same value. */
  setMetadata(field: MetadataField, entries: Readonly<JsonMap>): void {
    for (const [key, value] of Object.entries(entries)) {
      const written = this.metadata && this.editor.get([...this.metadata, field, key]);
      const present = written ?? valueAt(this.plan.pod[field], key);
      if (present !== value) this.editor.set(this.metadataPath(field, key), value);
    }
  }

  /** Sets labels that must reach this pod alone, even where its usual metadata is shared with other pods. */
  setOwnLabels(labels: Readonly<JsonMap>): void {
    const { ownMetadata } = this.plan.pod;
    if (ownMetadata) this.editor.setAll([...ownMetadata, 'labels'], labels);
    else this.setMetadata('labels', labels);
  }

  addSidecar(container: JsonMap & { name: string }): void {
    const { name } = container;
    if (containersOf(this.editor.get(this.specPath())).some((other) => other.name === name)) {
      fail('name-taken', this.trial.template.resource.place(this.plan.pod.path), { name });
    }
    this.editor.append(this.specPath('initContainers'), { ...container, restartPolicy: 'Always' });
  }

  addVolume({ volume, mount }: SharedVolume): void {
    this.editor.append(this.specPath('volumes'), volume);
    this.editor.append(this.trainerPath('volumeMounts'), mount);
  }

  /** Declares the trial parameter for the trial's name. Call this wherever its placeholder is written into the pod. */
  declareTrialName(): void {
    const { undeclared } = this.trial.plan.trialName;
    if (undeclared) this.addIfMissing(['spec', 'trialTemplate', 'trialParameters'], undeclared);
  }

  addTrialNameVariable(): void {
    this.addIfMissing(this.trainerPath('env'), TRIAL_NAME_DEFINITION);
  }

  private addIfMissing(list: Path, item: JsonMap): void {
    if (!this.editor.list(list).some((present) => valueAt(present, 'name') === item.name)) {
      this.editor.append(list, item);
    }
  }
}
