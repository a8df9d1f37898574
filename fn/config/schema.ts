/** The config's JSON Schema, and look-ups in it. */
import document from '../../schemas/katib-hydrate.schema.json';
import type { Json, Path } from '../text/json';

/** The part of JSON Schema that the config's schema uses. */
export interface Schema {
  description?: string;
  type?: string | string[];
  enum?: (string | null)[];
  default?: Json;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
}

export const SCHEMA: Schema = document;
export const API_VERSION = 'katib-hydrate.dev/v1beta1';
export const CONFIG_KIND = document.properties.kind.const;

export function knownKeys(schema: Schema | undefined): string[] {
  return Object.keys(schema?.properties ?? {});
}

/** Gives the schema of a map's field, or of a list's item. */
export function childSchema(schema: Schema | undefined, step: string | number): Schema | undefined {
  if (typeof step === 'number') return schema?.items;
  if (knownKeys(schema).includes(step)) return schema?.properties?.[step];
  return typeof schema?.additionalProperties === 'object' ? schema.additionalProperties : undefined;
}

export function schemaAt(path: Path): Schema | undefined {
  return path.reduce<Schema | undefined>(childSchema, SCHEMA);
}
