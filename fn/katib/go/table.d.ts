/**
 * One field of a Go struct. `type` is a name such as `string` or `Container`, with `[]` before it for
 * a list and `{}` for a map. `omitsEmpty` says whether the field has the JSON tag `omitempty`.
 */
export type Field = [type: string, isPointer: boolean, omitsEmpty: boolean];

/** The fields of each Go struct. The build writes table.js, in fn/build/go-types.ts. */
export const GO_TYPES: Partial<Record<string, Record<string, Field>>>;
