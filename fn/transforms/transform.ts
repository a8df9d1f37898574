import type { Config } from '../config/config';
import type { Finding } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import { edit } from '../krm/applied/revision';
import type { Resource } from '../krm/resource';
import type { Editor } from '../text/editor';
import type { Operation } from '../text/operation';

export interface Patch {
  resource: Resource;
  operations: Operation[];
}

export interface Outcome {
  patches: Patch[];
  findings: Finding[];
}

/** Sees the patches of the transforms before it in each resource's `value`, and changes nothing itself. */
export type Transform = (inventory: Inventory, config: Config) => Outcome;

/** Gathers one transform's outcome. Edits to the same resource build on each other. */
export class OutcomeBuilder {
  readonly findings: Finding[] = [];
  private readonly edits = new Map<Resource, ((editor: Editor) => void)[]>();

  edit(resource: Resource, build: (editor: Editor) => void): void {
    this.edits.set(resource, [...(this.edits.get(resource) ?? []), build]);
  }

  finish(): Outcome {
    const patches = Array.from(this.edits, ([resource, builds]) => ({
      resource,
      operations: edit(resource.value, resource, (editor) => {
        for (const build of builds) build(editor);
      }),
    }));
    return {
      patches: patches.filter(({ operations }) => operations.length > 0),
      findings: this.findings,
    };
  }
}
