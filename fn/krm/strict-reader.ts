import { fail } from '../findings/finding';
import type { Resource } from './resource';
import { deepAt, entered } from '../text/embedded';
import { child, isAbsent, isMap, type Json, type JsonMap, type Path } from '../text/json';

/** Reads a resource as its author wrote it, and refuses a field of the wrong shape by its path. */
export class StrictReader {
  /** `document` is the path of a string that holds YAML, if the reading is within one. */
  constructor(
    readonly resource: Resource,
    private readonly document: Path = [],
  ) {}

  get(path: Path): Json | undefined {
    const value = deepAt(this.resource.source, path);
    return path.length === this.document.length ? entered(value) : value;
  }

  /** An absent map or list reads as empty. */
  map(path: Path): JsonMap {
    const value = this.get(path) ?? {};
    return isMap(value) ? value : this.refuse(path, 'a map');
  }

  list(path: Path): Json[] {
    const value = this.get(path) ?? [];
    return Array.isArray(value) ? value : this.refuse(path, 'a list');
  }

  strings(path: Path): string[] {
    return this.list(path).map((item, index) =>
      typeof item === 'string' ? item : this.refuse([...path, index], 'a string: put it in quotes'),
    );
  }

  /** The paths below `base` that a pattern such as `spec.*.jobs[].template` reaches. */
  matching(base: Path, pattern: string): Path[] {
    let paths = [base];
    for (const step of pattern.replaceAll('[]', '.[]').split('.').filter(Boolean))
      paths = paths.flatMap((path) => this.keysAt(path, step).map((key) => [...path, key]));
    return paths;
  }

  private keysAt(path: Path, step: string): Path {
    if (step === '[]') return [...this.list(path).keys()];
    const map = this.map(path);
    return (step === '*' ? Object.keys(map) : [step]).filter((key) => !isAbsent(child(map, key)));
  }

  refuse(path: Path, expected: string): never {
    return fail('wrong-shape', this.resource.place(path), { expected });
  }
}
