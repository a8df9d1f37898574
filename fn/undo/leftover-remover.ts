import type { Editor } from '../text/edit/editor';
import {
  formatFieldPath,
  isAbsent,
  isEmptyCollection,
  type Json,
  listAt,
  type Path,
  scalarText,
  valueAt,
} from '../text/json';
import { someString } from '../text/strings';
import { isGeneratedPatchManager } from './leftovers';
import { itemName, TOOL_NAME, WRAPPER_LENGTH } from './record';

/** The names of the generated collector containers, which are the names that Katib gives its own. */
const FILE_COLLECTOR = 'metrics-logger-and-collector';
const TENSORFLOW_COLLECTOR = 'metrics-collector';
/** The position of the script in a generated command, after `sh -c`. */
const SCRIPT_INDEX = 2;
/** A wrapper sends the trainer's standard error to the same place as its output only for the StdOut collector. */
const REDIRECTS_STDERR = /\$[@*].* 2>&\d/;
/** A generated name gets a number at its end if the plain name was taken. */
const TOOL_VOLUME = /^katib-hydrate\d*$/;
const METRICS_VOLUME = /^metrics-volume\d*$/;
const TRIAL_NAME_PARAMETER = /^trialName\d*$/;

/**
 * Under `--force`, removes the generated commands and TrainJob patches that no undo record covers,
 * with the collectors, variables, volumes and trial parameters that were generated for them.
 */
export class LeftoverRemover {
  /** A description of each thing that was removed, for the finding. */
  private readonly removed: string[] = [];
  private readonly collectorSpec: Path;

  constructor(private readonly editor: Editor) {
    const isTrial = editor.get(['kind']) === 'Trial';
    this.collectorSpec = ['spec', isTrial ? 'metricsCollector' : 'metricsCollectorSpec'];
  }

  /** Takes the paths that `findLeftovers` gave, and returns a description of each thing that it removed. */
  remove(leftovers: readonly Path[]): string[] {
    const commands = leftovers.filter((path) => path.at(-1) === 'command');
    const patches = leftovers.filter((path) => path.at(-1) !== 'command');
    for (const patch of patches) this.removeItems(patch.slice(0, -1), isGeneratedPatchManager);

    const containers = commands.map((command) => command.slice(0, -1));
    // The collectors and the wrappers' scripts name the folders of the generated volumes. They are
    // read here, before they are removed.
    const generated = containers.map((container) =>
      this.isCollector(container) ? this.editor.get(container) : this.scriptOf(container),
    );
    this.removeWrappersAndCollectors(containers);
    for (const podSpec of podSpecsOf(containers)) {
      if (!Array.isArray(this.editor.get([...podSpec, 'containers']))) continue;
      this.removeCopyOfCustomCollector(podSpec);
      this.removeVolumes(podSpec, generated);
    }
    this.removeUnusedTrialName();
    return this.removed;
  }

  private nameOf(container: Path): string {
    return scalarText(this.editor.get([...container, 'name']));
  }

  private scriptOf(container: Path): Json | undefined {
    return this.editor.get([...container, 'command', SCRIPT_INDEX]);
  }

  private isCollector(container: Path): boolean {
    const name = this.nameOf(container);
    return name === FILE_COLLECTOR || name === TENSORFLOW_COLLECTOR;
  }

  private removeWrappersAndCollectors(containers: readonly Path[]): void {
    const isStdOut = containers.some(
      (container) =>
        !this.isCollector(container) && REDIRECTS_STDERR.test(scalarText(this.scriptOf(container))),
    );
    const fileCollectorKind = isStdOut ? 'StdOut' : 'File';
    // The containers go last first, so that removing one does not change the index of another.
    for (const container of containers.toReversed()) {
      if (!this.isCollector(container)) {
        this.removeWrapper(container);
        continue;
      }
      const kind =
        this.nameOf(container) === FILE_COLLECTOR ? fileCollectorKind : 'TensorFlowEvent';
      const wasRemoved = this.removeCollector(container);
      if (wasRemoved) this.restoreCollectorKind(kind);
    }
    // Katib's webhook sets `shareProcessNamespace` again wherever it adds a collector.
    const sidecars = containers.filter((container) => container.at(-2) === 'initContainers');
    for (const podSpec of podSpecsOf(sidecars)) {
      this.editor.remove([...podSpec, 'shareProcessNamespace']);
    }
  }

  /** Returns whether there was a collector to remove. */
  private removeCollector(container: Path): boolean {
    const name = this.nameOf(container);
    if (container.at(-1) !== 'customCollector') {
      return this.removeItems(container.slice(0, -1), (other) => other === name);
    }
    this.editor.remove(container);
    this.removed.push(`the Custom collector ${name}`);
    return true;
  }

  /** Hydration sets the kind to Push or Custom. Without the generated collector, nothing would report under either. */
  private restoreCollectorKind(kind: string): void {
    const path = [...this.collectorSpec, 'collector', 'kind'];
    const written = scalarText(this.editor.get(path));
    if (written !== 'Push' && written !== 'Custom') return;
    this.editor.set(path, kind);
    this.removed.push(`the collector kind ${written} (now ${kind})`);
  }

  private removeWrapper(container: Path): void {
    for (let count = 0; count < WRAPPER_LENGTH; count++) {
      this.editor.remove([...container, 'command', 0]);
    }
    this.removed.push(`the wrapper of ${this.nameOf(container) || 'the trainer'}`);
    const env = [...container, 'env'];
    this.restoreArguments([...container, 'command'], env);
    this.restoreArguments([...container, 'args'], env);
    this.removeItems(env, (name) => name.startsWith('KATIB_HYDRATE_'));
  }

  /** Replaces each `"$NAME"` that refers to a generated variable with the argument that the variable holds. */
  private restoreArguments(list: Path, env: Path): void {
    const { editor } = this;
    for (const [index, word] of editor.list(list).entries()) {
      const variable = editor
        .list(env)
        .find((item) => word === `"$${scalarText(valueAt(item, 'name'))}"`);
      if (TOOL_NAME.test(scalarText(valueAt(variable, 'name')))) {
        editor.set([...list, index], valueAt(variable, 'value') ?? '');
      }
    }
  }

  /** An object that an early release hydrated has a copy of the user's own Custom collector in its pod. */
  private removeCopyOfCustomCollector(podSpec: Path): void {
    const customName = this.editor.get([
      ...this.collectorSpec,
      'collector',
      'customCollector',
      'name',
    ]);
    const wasRemoved = this.removeItems([...podSpec, 'containers'], (name) => name === customName);
    if (wasRemoved) this.restoreCollectorKind('Custom');
  }

  /** Removes the generated volumes and their mounts. `generated` has the removed collectors and scripts. */
  private removeVolumes(podSpec: Path, generated: readonly (Json | undefined)[]): void {
    const { editor } = this;
    const containers = [...podSpec, 'containers'];
    const volumes = [...podSpec, 'volumes'];
    // The user may have a `metrics-volume` too. It is theirs if no generated text names its folder.
    const isUsersMount = (mount: Json) =>
      !generated.some((value) => containsText(value, scalarText(valueAt(mount, 'mountPath'))));
    const mounts = editor
      .list(containers)
      .flatMap((container) => listAt(container, 'volumeMounts'));
    const usersVolumeNames = mounts.filter(isUsersMount).map(itemName);

    const isGenerated = (name: string) => {
      const volume = editor.list(volumes).find((item) => valueAt(item, 'name') === name);
      const isMissingOrEmptyDir =
        volume === undefined || isEmptyCollection(valueAt(volume, 'emptyDir'));
      if (!isMissingOrEmptyDir) return false;
      return (
        TOOL_VOLUME.test(name) || (METRICS_VOLUME.test(name) && !usersVolumeNames.includes(name))
      );
    };
    for (const index of editor.list(containers).keys()) {
      this.removeItems([...containers, index, 'volumeMounts'], isGenerated);
    }
    this.removeItems(volumes, isGenerated);
  }

  /** Removes the trial parameter that gave the generated text the Trial's name, unless the template still refers to it. */
  private removeUnusedTrialName(): void {
    const template = this.editor.get(['spec', 'trialTemplate', 'trialSpec']);
    // A reference is written `${trialParameters.NAME}`.
    const isUnused = (name: string) => !isAbsent(template) && !containsText(template, `.${name}}`);
    this.removeItems(
      ['spec', 'trialTemplate', 'trialParameters'],
      (name) => TRIAL_NAME_PARAMETER.test(name) && isUnused(name),
    );
  }

  /** Removes a list's items by name, and then the list itself if that empties it. Returns whether any item was removed. */
  private removeItems(list: Path, isGenerated: (name: string) => boolean): boolean {
    const names = this.editor.list(list).map((item) => itemName(item) ?? '');
    const matches = [...names.entries()].filter(([, name]) => isGenerated(name));
    if (matches.length === 0) return false;
    for (const [index, name] of matches.toReversed()) {
      this.editor.remove([...list, index]);
      this.removed.push(`${name} in ${String(list.at(-1))}`);
    }
    if (matches.length === names.length) this.editor.remove(list);
    return true;
  }
}

/** The paths of the pod specs that hold some containers, each path once. */
function podSpecsOf(containers: readonly Path[]): Path[] {
  const paths = containers.map((container) => container.slice(0, -2));
  return [...new Map(paths.map((path) => [formatFieldPath(path), path])).values()];
}

function containsText(value: Json | undefined, part: string): boolean {
  return someString(value, (text) => text.includes(part));
}
