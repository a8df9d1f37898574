/** Generated text that no record covers, known by its looks alone. */
import type { StoredResource } from '../krm/stored-resource';
import type { Editor } from '../text/edit/editor';
import { embeddedMap } from '../text/embedded';
import {
  asText,
  at,
  isEmptyCollection,
  type Json,
  listAt,
  nodesIn,
  type Path,
  showPath,
} from '../text/json';
import { itemName, OWN_NAME, WRAPPER_END, WRAPPER_LENGTH } from './record';

const isOurPatch = (manager: string) => manager.startsWith('katib-hydrate.dev/');
const SIGNS = [WRAPPER_END, 'runtimePatches'];
const FILE_COLLECTOR = 'metrics-logger-and-collector';
const COLLECTORS = [FILE_COLLECTOR, 'metrics-collector'];
/** Only for StdOut does a wrapper send the trainer's errors where its output goes. */
const REDIRECTION = /\$[@*].* 2>&\d/;
const METRICS_VOLUME = /^metrics-volume\d*$/;

/** The paths of the generated commands and TrainJob patches in a source: copies, or ones whose record is gone. */
export function leftoversIn(resource: StoredResource, source?: Json): Path[] {
  const mayHoldTemplates = resource.is('', 'ConfigMap') || resource.group === 'kubeflow.org';
  const mayHoldAny = mayHoldTemplates && SIGNS.some((sign) => resource.mentions(sign));
  return mayHoldAny ? search(source ?? resource.stored, []) : [];
}

function search(root: Json, start: Path): Path[] {
  return [...nodesIn(root, start)].flatMap(([path, value]) => {
    const isCommand = path.at(-1) === 'command' && at(value, WRAPPER_LENGTH - 1) === WRAPPER_END;
    const isPatch = path.at(-2) === 'runtimePatches' && isOurPatch(asText(at(value, 'manager')));
    if (isCommand || isPatch) return [path];
    const isEntry = path[0] === 'data' && SIGNS.some((sign) => asText(value).includes(sign));
    const document = isEntry && embeddedMap(asText(value));
    // A template has no name. What has one is a whole manifest, stored here for some other purpose.
    return document && at(document, 'metadata', 'name') === undefined ? search(document, path) : [];
  });
}

/** Takes out those leftovers and what serves them, and says what it took. */
export class Salvage {
  readonly taken: string[] = [];
  private readonly collectorSpec: Path;

  constructor(
    private readonly editor: Editor,
    leftovers: readonly Path[],
  ) {
    const commands = leftovers.filter((path) => path.at(-1) === 'command');
    for (const patch of leftovers.filter((path) => !commands.includes(path)))
      this.removeWhere(patch.slice(0, -1), isOurPatch);
    const isTrial = editor.get(['kind']) === 'Trial';
    this.collectorSpec = ['spec', isTrial ? 'metricsCollector' : 'metricsCollectorSpec'];
    const containers = commands.map((command) => command.slice(0, -1));
    const nameOf = (container: Path) => asText(editor.get([...container, 'name']));
    const logsOutput = containers.some(
      (container) =>
        !COLLECTORS.includes(nameOf(container)) &&
        REDIRECTION.test(asText(editor.get([...container, 'command', 2]))),
    );
    // Our scripts and our collector name the folders of the volumes that we added.
    const generated = JSON.stringify(
      containers.map((container) =>
        editor.get(
          COLLECTORS.includes(nameOf(container)) ? container : [...container, 'command', 2],
        ),
      ),
    );
    // Last first, so that removing a container shifts no path that is still to come.
    for (const container of containers.toReversed()) {
      const name = nameOf(container);
      if (!COLLECTORS.includes(name)) this.unwrap(container);
      else if (this.removeCollector(container, name))
        this.collectBy(
          name !== FILE_COLLECTOR ? 'TensorFlowEvent' : logsOutput ? 'StdOut' : 'File',
        );
    }
    // Katib's webhook sets this again wherever it adds a collector.
    for (const sidecar of containers.filter((path) => path.at(-2) === 'initContainers'))
      editor.remove([...sidecar.slice(0, -2), 'shareProcessNamespace']);
    const pods = commands.map((command) => command.slice(0, -3));
    for (const pod of new Map(pods.map((path) => [showPath(path), path])).values())
      this.tidy(pod, generated);
    const template = JSON.stringify(editor.get(['spec', 'trialTemplate', 'trialSpec']) ?? null);
    this.removeWhere(
      ['spec', 'trialTemplate', 'trialParameters'],
      (name) =>
        /^trialName\d*$/.test(name) && template !== 'null' && !template.includes(`.${name}}`),
    );
  }

  private removeCollector(container: Path, name: string): boolean {
    if (container.at(-1) !== 'customCollector')
      return this.removeWhere(container.slice(0, -1), (other) => other === name);
    this.editor.remove(container);
    this.taken.push(`the Custom collector ${name}`);
    return true;
  }

  /** With no collector of ours, nothing would report under the kind that we wrote. */
  private collectBy(kind: string): void {
    const path = [...this.collectorSpec, 'collector', 'kind'];
    const written = asText(this.editor.get(path));
    if (written !== 'Push' && written !== 'Custom') return;
    this.editor.set(path, kind);
    this.taken.push(`the collector kind ${written} (now ${kind})`);
  }

  private unwrap(container: Path): void {
    const { editor } = this;
    for (let count = 0; count < WRAPPER_LENGTH; count++)
      editor.remove([...container, 'command', 0]);
    this.taken.push(
      `the wrapper of ${asText(editor.get([...container, 'name'])) || 'the trainer'}`,
    );
    const env = [...container, 'env'];
    for (const list of ['command', 'args'].map((field) => [...container, field])) {
      for (const [index, word] of editor.list(list).entries()) {
        const variable = editor.list(env).find((item) => word === `"$${asText(at(item, 'name'))}"`);
        if (OWN_NAME.test(asText(at(variable, 'name'))))
          editor.set([...list, index], at(variable, 'value') ?? '');
      }
    }
    this.removeWhere(env, (name) => name.startsWith('KATIB_HYDRATE_'));
  }

  private tidy(pod: Path, generated: string): void {
    const { editor } = this;
    const containers = [...pod, 'containers'];
    if (!Array.isArray(editor.get(containers))) return;
    const custom = editor.get([...this.collectorSpec, 'collector', 'customCollector', 'name']);
    if (this.removeWhere(containers, (name) => name === custom)) this.collectBy('Custom');

    const volumes = [...pod, 'volumes'];
    const unused = editor
      .list(containers)
      .flatMap((container) => listAt(container, 'volumeMounts'))
      .filter((mount) => !generated.includes(asText(at(mount, 'mountPath'))))
      .map(itemName);
    const isOurs = (name: string) => {
      const volume = editor.list(volumes).find((item) => at(item, 'name') === name);
      const isScratch = volume === undefined || isEmptyCollection(at(volume, 'emptyDir'));
      return (
        isScratch &&
        (/^katib-hydrate\d*$/.test(name) || (METRICS_VOLUME.test(name) && !unused.includes(name)))
      );
    };
    for (const index of editor.list(containers).keys())
      this.removeWhere([...containers, index, 'volumeMounts'], isOurs);
    this.removeWhere(volumes, isOurs);
  }

  /** Returns whether any item went. A list that is left empty goes too. */
  private removeWhere(list: Path, isGenerated: (name: string) => boolean): boolean {
    const names = this.editor.list(list).map((item) => itemName(item) ?? '');
    const going = [...names.entries()].filter(([, name]) => isGenerated(name));
    for (const [index, name] of going.toReversed()) {
      this.editor.remove([...list, index]);
      this.taken.push(`${name} in ${String(list.at(-1))}`);
    }
    if (going.length > 0 && going.length === names.length) this.editor.remove(list);
    return going.length > 0;
  }
}
