/** A type is spelled as in Go, with `{}` for a map. */
export type Field = [type: string, isPointer: boolean, omitsEmpty: boolean];

/** The fields of each Go struct. The build writes table.js, in fn/build/go-types.ts. */
export const GO_TYPES: Partial<Record<string, Record<string, Field>>>;
