/**
 * The CEL that gives the policy's JSON Patch. Each part is a list of operations, which is empty if the pod
 * does not need it. The `variables` that the parts read are defined in variables.ts. The `//` comments
 * inside the CEL are printed with the policy.
 */
import { escapePathComponent } from 'fast-json-patch';
import { POLICY_CHANGES_ANNOTATION } from '../config/annotations';
import { ISTIO_EXCLUDED_PORTS, READY_PATH, READY_PORT } from '../istio/keys';
import { cel, stringLiteral } from './cel';
import { PROCESS_FOLDER, STATE_FOLDER, STATE_VOLUME } from './names';

/** How long a moved proxy may take to start. Istio gives a native proxy as long. */
export const PROXY_START_SECONDS = 600;

// Each of these gives CEL source. `add` also takes CEL source, and the others take plain text.
const add = (path: string, value: string) => `JSONPatch{op: 'add', path: ${path}, value: ${value}}`;
const trainerPath = (field: string) => `variables.trainerPath + ${stringLiteral(field)}`;
const collectorPath = (field: string) => `variables.collectorPath + ${stringLiteral(field)}`;
const mountAt = (path: string) =>
  `{'name': ${stringLiteral(STATE_VOLUME)}, 'mountPath': ${stringLiteral(path)}}`;
const annotationPath = (key: string) =>
  stringLiteral(`/metadata/annotations/${escapePathComponent(key)}`);

const ANNOTATE_POD = cel`
  // Say on the pod what was changed.
  (has(object.metadata.annotations) ? [] : [${add("'/metadata/annotations'", '{}')}]) +
  [${add(annotationPath(POLICY_CHANGES_ANNOTATION), "variables.changes.join(',')")}] +
  (has(object.spec.initContainers) ? [] : [${add("'/spec/initContainers'", '[]')}])`;

const ADD_SCRIPTS = cel`
  // Put a script in front of the trainer and of the collector, and give the two a volume to talk through.
  (!variables.getsHandover ? [] :
    [
      ${add("'/spec/volumes/-'", `{'name': dyn(${stringLiteral(STATE_VOLUME)}), 'emptyDir': dyn({})}`)},
      ${add(trainerPath('/volumeMounts/-'), mountAt(STATE_FOLDER))},
      ${add(trainerPath('/command'), 'variables.trainerCommand')},
      ${add(trainerPath('/args'), '[variables.trainerScript]')},
      ${add(collectorPath('/volumeMounts/-'), mountAt(STATE_FOLDER))},
      ${add(collectorPath('/volumeMounts/-'), mountAt(PROCESS_FOLDER))},
      ${add(collectorPath('/command'), 'variables.collectorCommand')},
      ${add(collectorPath('/args'), 'variables.stopFlags + variables.reportFlags')}
    ] +
    (has(variables.collector.env) ? [] : [${add(collectorPath('/env'), '[]')}]) +
    variables.collectorVariables.map(variable, ${add(collectorPath('/env/-'), 'variable')}))`;

const RESTRICT_COLLECTOR = cel`
  // Restrict the collector, as far as Pod Security demands.
  (!variables.getsHandover || size(variables.restrictions) == 0 ? [] :
    (has(variables.collector.securityContext) ? [] : [${add(collectorPath('/securityContext'), '{}')}]) +
    variables.restrictions.transformList(field, setting,
      ${add(`${collectorPath('/securityContext/')} + field`, 'setting')}))`;

const EXCLUDE_PORTS = cel`
  // Let the report pass the proxy by. Istio's CNI plugin reads the annotation, and its init container the last -o.
  (!variables.passesProxyBy ? [] :
    [${add(annotationPath(ISTIO_EXCLUDED_PORTS), 'variables.excludedPorts')}] +
    (variables.redirectorIndex < 0 ? [] : ['-o', variables.excludedPorts]).map(word,
      ${add("'/spec/initContainers/' + string(variables.redirectorIndex) + '/args/-'", 'word')}))`;

const MOVE_PROXY = cel`
  // As a native sidecar, a classic proxy is ready before the trainer starts, and stops after it.
  (!variables.movesProxy ? [] :
    (has(object.spec.containers[variables.classicProxyIndex].startupProbe) ? [] : [
      ${add("variables.proxyPath + '/startupProbe'", `{'periodSeconds': 1, 'failureThreshold': ${PROXY_START_SECONDS}}`)},
      ${add("variables.proxyPath + '/startupProbe/httpGet'", `{'path': dyn(${stringLiteral(READY_PATH)}), 'port': dyn(${READY_PORT})}`)}
    ]) +
    [
      ${add("variables.proxyPath + '/restartPolicy'", "'Always'")},
      JSONPatch{op: 'move', from: variables.proxyPath, path: '/spec/initContainers/-'}
    ])`;

const MOVE_COLLECTOR = cel`
  // As a native sidecar, the collector is started again if it dies, and cannot keep the pod running.
  (!variables.getsHandover ? [] : [
    ${add("variables.collectorPathAfterProxy + '/restartPolicy'", "'Always'")},
    JSONPatch{op: 'move', from: variables.collectorPathAfterProxy, path: '/spec/initContainers/-'}
  ])`;

/** The parts that move a container come last, because the others find containers by their indexes. */
const PARTS = [
  ANNOTATE_POD,
  ADD_SCRIPTS,
  RESTRICT_COLLECTOR,
  EXCLUDE_PORTS,
  MOVE_PROXY,
  MOVE_COLLECTOR,
];

/** All parts form one mutation. If there were several and one failed, the API server would keep those before it. */
export const MUTATION = `variables.trialName == '' || size(variables.changes) == 0 ? [] :

${PARTS.map((part) => part.trimEnd()).join(' +\n\n')}
`;
