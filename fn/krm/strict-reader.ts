import { fail } from '../findings/finding';
import type { Resource } from './resource';
import { expandedValueAt, expandEmbedded } from '../text/embedded';
import { childAt, isAbsent, isMap, type Json, type JsonMap, type Path } from '../text/json';

/** Reads the fields of a resource's source. A field of the wrong shape is an error that names its path. */
export class StrictReader {
  /** To read YAML that is embedded in a string, give that string's path as `documentPath`. The string then reads as a map. */
  constructor(
    readonly resource: Resource,
    private readonly documentPath: Path = [],
  ) {}

  get(path: Path): Json | undefined {
    const value = expandedValueAt(this.resource.source, path);
    return path.length === this.documentPath.length ? expandEmbedded(value) : value;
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

  /**
   * The paths below `base` that exist and match a pattern such as `spec.*.jobs[].template`. In the
   * pattern, `*` is every key of a map, and `[]` is every item of a list.
   */
  findPaths(base: Path, pattern: string): Path[] {
    const steps = pattern.replaceAll('[]', '.[]').split('.').filter(Boolean);
    let paths = [base];
    for (const step of steps) {
      paths = paths.flatMap((path) => this.keysMatching(path, step).map((key) => [...path, key]));
    }
    return paths;
  }

  private keysMatching(path: Path, step: string): Path {
    if (step === '[]') return [...this.list(path).keys()];
    const map = this.map(path);
    const keys = step === '*' ? Object.keys(map) : [step];
    return keys.filter((key) => !isAbsent(childAt(map, key)));
  }

  /** Fails with a finding that the field at `path` must be what `expected` says, such as "a list". */
  refuse(path: Path, expected: string): never {
    return fail('wrong-shape', this.resource.place(path), { expected });
  }
}
