/**
 * Katib decodes a Job into Go types, encodes it again, and refuses it if anything went missing.
 * This table has the parts of a Job that people write most; the rest is not looked into.
 */
import { didYouMean } from '../../findings/suggestion';
import { isEmptyCollection, isMap, type Json, type Path } from '../../text/json';

/** `?` marks a field whose zero value Go leaves out, and `:Type` one that is looked into. */
const TYPES = {
  Job: 'apiVersion kind metadata:Metadata spec:JobSpec status',
  Metadata:
    'annotations?:Strings creationTimestamp finalizers? generateName? labels?:Strings name? namespace? ownerReferences?',
  JobSpec: `activeDeadlineSeconds backoffLimit backoffLimitPerIndex completionMode completions managedBy manualSelector
    maxFailedIndexes parallelism podFailurePolicy podReplacementPolicy selector successPolicy suspend template:Template
    ttlSecondsAfterFinished`,
  Template: 'metadata:Metadata spec:PodSpec',
  PodSpec: `activeDeadlineSeconds affinity automountServiceAccountToken containers:Container dnsConfig dnsPolicy?
    enableServiceLinks ephemeralContainers? hostAliases? hostIPC? hostNetwork? hostPID? hostUsers hostname?
    hostnameOverride imagePullSecrets? initContainers?:Container nodeName? nodeSelector?:Strings os overhead?
    preemptionPolicy priority priorityClassName? readinessGates? resourceClaims? resources restartPolicy?
    runtimeClassName schedulerName? schedulingGates? securityContext serviceAccount? serviceAccountName?
    setHostnameAsFQDN shareProcessNamespace subdomain? terminationGracePeriodSeconds tolerations?:Toleration
    topologySpreadConstraints? volumes?`,
  Container: `args? command? env?:Variable envFrom? image? imagePullPolicy? lifecycle livenessProbe:Probe name
    ports?:Port readinessProbe:Probe resizePolicy? resources:Resources restartPolicy restartPolicyRules?
    securityContext startupProbe:Probe stdin? stdinOnce? terminationMessagePath? terminationMessagePolicy? tty?
    volumeDevices? volumeMounts?:Mount workingDir?`,
  Variable: 'name value?:String valueFrom',
  Mount: 'mountPath mountPropagation name readOnly? recursiveReadOnly subPath? subPathExpr?',
  Port: 'containerPort hostIP? hostPort? name? protocol?',
  Probe: `exec failureThreshold? grpc httpGet initialDelaySeconds? periodSeconds? successThreshold? tcpSocket
    terminationGracePeriodSeconds timeoutSeconds?`,
  Resources: 'claims? limits? requests?',
  Toleration: 'effect? key? operator? tolerationSeconds value?:String',
};

interface Field {
  omitsZero: boolean;
  type: string | undefined;
}

const FIELDS = new Map(
  Object.entries(TYPES).map(([name, fields]) => {
    const parsed = Array.from(
      fields.matchAll(/(\w+)(\?)?(?::(\w+))?/g),
      ([, key = '', mark, type]): [string, Field] => [key, { omitsZero: mark !== undefined, type }],
    );
    return [name, new Map(parsed)];
  }),
);

export interface Loss {
  path: Path;
  problem: string;
}

export function lostInGoTypes(value: Json, type = 'Job', path: Path = []): Loss[] {
  if (type === 'String')
    return typeof value === 'string' ? [] : [{ path, problem: 'this is not a quoted string' }];
  if (Array.isArray(value))
    return value.flatMap((item, index) => lostInGoTypes(item, type, [...path, index]));
  if (!isMap(value)) return [];
  const fields = FIELDS.get(type);
  return Object.entries(value).flatMap(([key, item]) => {
    const field = fields ? fields.get(key) : { omitsZero: false, type: 'String' };
    if (!field)
      return [
        {
          path: [...path, key],
          problem: `there is no field ${key} here${didYouMean(key, [...(fields?.keys() ?? [])])}`,
        },
      ];
    if (field.omitsZero && (!item || isEmptyCollection(item))) {
      return [
        {
          path: [...path, key],
          problem: `${key}: ${JSON.stringify(item)} is a zero value, which has to be left out`,
        },
      ];
    }
    return field.type ? lostInGoTypes(item, field.type, [...path, key]) : [];
  });
}
