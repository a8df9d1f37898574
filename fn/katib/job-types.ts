/**
 * Katib decodes a Job into Go types, encodes it again, and refuses it if anything went missing.
 * This table has the parts of a Job that people write most; the rest is not looked into.
 */
import { didYouMean } from '../findings/suggestion';
import { isEmptyCollection, type Json, type JsonMap, type Path, showPath } from '../text/json';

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

const ANY_STRING: Field = { omitsZero: false, type: 'String' };

export interface Loss {
  path: Path;
  problem: string;
}

/** In the order of their paths, so that results do not change when a tool reorders keys. */
export function lostInGoTypes(job: JsonMap): Loss[] {
  const losses: Loss[] = [];
  const path: (string | number)[] = [];
  const lose = (problem: string) => losses.push({ path: [...path], problem });

  const visit = (value: Json, type: string): void => {
    if (type === 'String' && typeof value !== 'string') lose('this is not a quoted string');
    if (type === 'String' || typeof value !== 'object' || value === null) return;
    const fields = FIELDS.get(type);
    for (const [step, item] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      const field =
        typeof step === 'number'
          ? { omitsZero: false, type }
          : fields
            ? fields.get(step)
            : ANY_STRING;
      path.push(step);
      if (!field)
        lose(
          `there is no field ${step} here${didYouMean(String(step), [...(fields?.keys() ?? [])])}`,
        );
      else if (field.omitsZero && (!item || isEmptyCollection(item)))
        lose(`${step}: ${JSON.stringify(item)} is a zero value, which has to be left out`);
      else if (field.type) visit(item, field.type);
      path.pop();
    }
  };
  visit(job, 'Job');
  return losses.sort((left, right) => (showPath(left.path) < showPath(right.path) ? -1 : 1));
}
