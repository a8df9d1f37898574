/**
 * The fields of each Go struct, as `key:type` words. The build writes table.js, in fn/build/go-types.ts.
 * A type is spelled as in Go, with `{}` for a map. A final `?` stands for `omitempty`.
 */
export const GO_TYPES: Partial<Record<string, string>>;
