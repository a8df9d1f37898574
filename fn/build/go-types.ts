/** Writes the table of the Go types into which Katib decodes its input. */
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import EXPERIMENT from '../../schemas/experiment.schema.json';
import type { Field } from '../katib/go/table';

/** Kubernetes' own client, generated from its OpenAPI schema. The version is pinned to the one that Katib is built with. */
const MODELS = join(dirname(require.resolve('@kubernetes/client-node')), 'gen', 'models');

/** Matches `Type.field`, given entries that are either that or a bare field. */
function among(entries: string): (field: string) => boolean {
  const set = new Set(entries.split(/\s+/));
  return (field) => set.has(field) || set.has(field.replace(/^\w+\./, ''));
}

// What no schema says. Optional fields are pointers unless they are strings, but for these two lists.
const isHeldByValue = among(`metadata spec status Container.resources EphemeralContainer.resources
  PersistentVolumeClaimSpec.resources feasibleSpace graphConfig retain readOnly stdin stdinOnce tty hostIPC
  hostNetwork hostPID chapAuthDiscovery chapAuthSession sslEnabled partition hostPort generation active failed
  succeeded failureThreshold successThreshold initialDelaySeconds periodSeconds timeoutSeconds divisor
  lastProbeTime lastTransitionTime ISCSIVolumeSource.lun`);
const isHeldByPointer = among(`AzureDiskVolumeSource.readOnly CSIVolumeSource.readOnly cachingMode
  AzureDiskVolumeSource.fsType AzureDiskVolumeSource.kind CSIVolumeSource.fsType ClusterTrustBundleProjection.name
  ClusterTrustBundleProjection.signerName Container.restartPolicy EphemeralContainer.restartPolicy
  HostPathVolumeSource.type PodDNSConfigOption.value PodFailurePolicyOnExitCodesRequirement.containerName
  TypedObjectReference.namespace localhostProfile initiatorName completionMode managedBy podReplacementPolicy
  failedIndexes stopSignal storageClassName volumeAttributesClassName volumeMode resourceClaimName
  resourceClaimTemplateName fsGroupChangePolicy seLinuxChangePolicy supplementalGroupsPolicy hostnameOverride
  preemptionPolicy runtimeClassName procMount succeededIndexes nodeAffinityPolicy nodeTaintsPolicy
  mountPropagation recursiveReadOnly gmsaCredentialSpec gmsaCredentialSpecName runAsUserName GRPCAction.service
  apiGroup ScaleIOVolumeSource.secretRef`);
// Go leaves out an empty field if the schema calls it optional, but for these.
const isContrary =
  among(`GRPCAction.service apiGroup ProjectedVolumeSource.sources ContainerRestartRule.action
  ContainerRestartRuleOnExitCodes.operator PodCertificateProjection.signerName keyType`);
/** The client has these as plain strings. */
const isQuantity = among('limits requests overhead sizeLimit divisor');

/** As much of katib-config as Katib's webhooks use. */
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

function addField(owner: string, key: string, type: string, isOptional = true): void {
  const field = `${owner}.${key}`;
  const isPointer =
    isHeldByPointer(field) ||
    (isOptional && !/^(?:string|\[|\{)/.test(type) && !isHeldByValue(field));
  (table[owner] ??= {})[key] = [type, isPointer, isOptional !== isContrary(field)];
}

type Attribute = Record<'name' | 'baseName' | 'type' | 'format', string>;

function addKubernetesType(model: string): string {
  const name = model.replace(/^\w*?V1/, '');
  if (name in table) return name;
  table[name] = {};
  const read = (extension: string) => readFileSync(join(MODELS, `${model}.${extension}`), 'utf8');
  const declarations = read('d.ts');
  const attributes = JSON.parse(
    /attributeTypeMap = (\[.*\]);/s.exec(read('js'))?.[1] ?? '',
  ) as Attribute[];
  for (const { name: property, baseName, type, format } of attributes) {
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
    addField(name, baseName, `${list ? '[]' : ''}${map ? '{}' : ''}${inner}`, isOptional);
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

function addSchemaType(schema: Schema): string {
  const { $ref, title, type = '', items, properties, additionalProperties } = schema;
  const definitions: Partial<Record<string, Schema>> = EXPERIMENT.definitions;
  if ($ref) return addSchemaType(definitions[$ref.replace('#/definitions/', '')] ?? {});
  if (items) return `[]${addSchemaType(items)}`;
  if (typeof additionalProperties === 'object') return `{}${addSchemaType(additionalProperties)}`;
  if (title === undefined)
    return { integer: 'int32', number: 'float64', boolean: 'bool', object: 'Object' }[type] ?? type;
  if (!properties) return addKubernetesType(`V1${title}`);
  // What our schema requires, Katib's rules do. To Go, every field is optional.
  for (const [key, inner] of Object.entries(properties)) addField(title, key, addSchemaType(inner));
  return title;
}

/** Returns a file of the package that the table is derived from, for the list of licences. */
export function writeGoTypes(file: string): string {
  addKubernetesType('V1Job');
  addSchemaType(EXPERIMENT);
  for (const [owner, fields] of Object.entries(KATIB_CONFIG))
    for (const [key, type] of Object.entries(fields)) addField(owner, key, type);
  writeFileSync(file, `exports.GO_TYPES = ${JSON.stringify(table)};\n`);
  return MODELS;
}
