/**
 * Writes the table of the Go types into which Katib decodes its input. With that table, `check` reads a Job or an
 * Experiment as Katib does. The table is derived from the Kubernetes client's models and from the Experiment's schema.
 */
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import EXPERIMENT from '../../schemas/experiment.schema.json';
import type { Field } from '../katib/go/table';

/** Kubernetes' own client, generated from its OpenAPI schema. The version is pinned to the one that Katib is built with. */
const MODELS = join(dirname(require.resolve('@kubernetes/client-node')), 'gen', 'models');

/** Returns a test for a `Type.field`. Each entry is either a `Type.field`, or a bare `field` that matches in any type. */
function fieldMatcher(entries: string): (field: string) => boolean {
  const set = new Set(entries.split(/\s+/));
  return (field) => set.has(field) || set.has(field.replace(/^\w+\./, ''));
}

// No schema says which fields Go holds by pointer. As a rule, an optional field is a pointer unless it is a
// string, a list or a map. These two lists are the exceptions.
const isHeldByValue =
  fieldMatcher(`metadata spec status Container.resources EphemeralContainer.resources
  PersistentVolumeClaimSpec.resources feasibleSpace graphConfig retain readOnly stdin stdinOnce tty hostIPC
  hostNetwork hostPID chapAuthDiscovery chapAuthSession sslEnabled partition hostPort generation active failed
  succeeded failureThreshold successThreshold initialDelaySeconds periodSeconds timeoutSeconds divisor
  lastProbeTime lastTransitionTime ISCSIVolumeSource.lun`);
const isHeldByPointer =
  fieldMatcher(`AzureDiskVolumeSource.readOnly CSIVolumeSource.readOnly cachingMode
  AzureDiskVolumeSource.fsType AzureDiskVolumeSource.kind CSIVolumeSource.fsType ClusterTrustBundleProjection.name
  ClusterTrustBundleProjection.signerName Container.restartPolicy EphemeralContainer.restartPolicy
  HostPathVolumeSource.type PodDNSConfigOption.value PodFailurePolicyOnExitCodesRequirement.containerName
  TypedObjectReference.namespace localhostProfile initiatorName completionMode managedBy podReplacementPolicy
  failedIndexes stopSignal storageClassName volumeAttributesClassName volumeMode resourceClaimName
  resourceClaimTemplateName fsGroupChangePolicy seLinuxChangePolicy supplementalGroupsPolicy hostnameOverride
  preemptionPolicy runtimeClassName procMount succeededIndexes nodeAffinityPolicy nodeTaintsPolicy
  mountPropagation recursiveReadOnly gmsaCredentialSpec gmsaCredentialSpecName runAsUserName GRPCAction.service
  apiGroup ScaleIOVolumeSource.secretRef`);
// As a rule, a field has Go's `omitempty` exactly if the schema calls it optional. For these the opposite holds.
const hasOppositeOmitEmpty =
  fieldMatcher(`GRPCAction.service apiGroup ProjectedVolumeSource.sources ContainerRestartRule.action
  ContainerRestartRuleOnExitCodes.operator PodCertificateProjection.signerName keyType`);
/** These fields are quantities, though the client declares them as plain strings. */
const isQuantity = fieldMatcher('limits requests overhead sizeLimit divisor');

/** The types of katib-config, with only the fields that Katib's webhooks use. */
const KATIB_CONFIG = {
  KatibConfig: { init: 'InitConfig', runtime: 'RuntimeConfig' },
  InitConfig: { controller: 'Controller' },
  Controller: { injectSecurityContext: 'bool', trialResources: '[]string', webhookPort: 'int64' },
  RuntimeConfig: {
    suggestions: '[]Container',
    earlyStoppings: '[]Program',
    metricsCollectors: '[]Program',
  },
  Program: { image: 'string', resources: 'ResourceRequirements', waitAllProcesses: 'bool' },
};

const table: Record<string, Record<string, Field>> = {};

/** In `type`, the prefix `[]` means a list and the prefix `{}` a map. */
function addField(owner: string, key: string, type: string, { isOptional = true } = {}): void {
  const field = `${owner}.${key}`;
  const isStringOrCollection = /^(?:string|\[|\{)/.test(type);
  const isPointerByRule = isOptional && !isStringOrCollection && !isHeldByValue(field);
  const isPointer = isPointerByRule || isHeldByPointer(field);
  const omitsEmpty = hasOppositeOmitEmpty(field) ? !isOptional : isOptional;
  table[owner] ??= {};
  table[owner][key] = [type, isPointer, omitsEmpty];
}

type Attribute = Record<'name' | 'baseName' | 'type' | 'format', string>;

/** Adds one of the client's models, such as `V1Job`, and the types that it uses. Returns its name in the table. */
function addKubernetesType(model: string): string {
  const name = model.replace(/^\w*?V1/, '');
  if (name in table) return name;
  table[name] = {};
  const read = (extension: string) => readFileSync(join(MODELS, `${model}.${extension}`), 'utf8');
  const declarations = read('d.ts');
  // The model's code lists its fields as JSON, but only its declarations say which of them are optional.
  const attributesJson = /attributeTypeMap = (\[.*\]);/s.exec(read('js'))?.[1] ?? '';
  const attributes = JSON.parse(attributesJson) as Attribute[];
  for (const { name: property, baseName, type, format } of attributes) {
    // A type is `Array<ITEM>`, `{ [key: string]: ITEM; }` or `ITEM`.
    const [, list, map, item = ''] = /^(Array<)?(\{ \[key: string\]: )?(\w+)/.exec(type) ?? [];
    const scalars: Partial<Record<string, string>> = {
      string: isQuantity(`${name}.${baseName}`) ? 'Quantity' : 'string',
      number: format,
      boolean: 'bool',
      any: 'Object',
      Date: 'Time',
      IntOrString: 'IntOrString',
    };
    const inner = scalars[item] ?? addKubernetesType(item);
    const isOptional = declarations.includes(`'${property}'?:`);
    addField(name, baseName, `${list ? '[]' : ''}${map ? '{}' : ''}${inner}`, { isOptional });
  }
  return name;
}

interface Schema {
  $ref?: string;
  title?: string;
  type?: string;
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
}

const SCHEMA_SCALARS: Partial<Record<string, string>> = {
  integer: 'int32',
  number: 'float64',
  boolean: 'bool',
  object: 'Object',
};

/** Adds the types that a schema describes. Returns the schema's own type as the table writes it. */
function addSchemaType(schema: Schema): string {
  const { $ref, title, type = '', items, properties, additionalProperties } = schema;
  const definitions: Partial<Record<string, Schema>> = EXPERIMENT.definitions;
  if ($ref) return addSchemaType(definitions[$ref.replace('#/definitions/', '')] ?? {});
  if (items) return `[]${addSchemaType(items)}`;
  if (typeof additionalProperties === 'object') return `{}${addSchemaType(additionalProperties)}`;
  if (title === undefined) return SCHEMA_SCALARS[type] ?? type;
  // A schema with a title and no properties stands for the Kubernetes type of that name.
  if (!properties) return addKubernetesType(`V1${title}`);
  // To Go, every field is optional. The schema's required fields come from Katib's validation, not from its types.
  for (const [key, inner] of Object.entries(properties)) addField(title, key, addSchemaType(inner));
  return title;
}

/** Writes the table. Returns a path inside the package that the table is derived from, for the list of licences. */
export function writeGoTypes(file: string): string {
  addKubernetesType('V1Job');
  addSchemaType(EXPERIMENT);
  for (const [owner, fields] of Object.entries(KATIB_CONFIG)) {
    for (const [key, type] of Object.entries(fields)) addField(owner, key, type);
  }
  writeFileSync(file, `exports.GO_TYPES = ${JSON.stringify(table)};\n`);
  return MODELS;
}
