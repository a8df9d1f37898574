/** The policy's patch, in parts. Those that move a container come last, since the others go by index. */
import { escapePathComponent } from 'fast-json-patch';
import { CHANGED_ANNOTATION } from '../config/annotations';
import { ISTIO_EXCLUDED_PORTS, READY_PATH, READY_PORT } from '../istio/keys';
import { cel, text } from './cel';
import { PROCESS_FOLDER, STATE_FOLDER, STATE_VOLUME } from './places';

/** As many seconds as Istio gives a native proxy. */
export const PROXY_START_SECONDS = 600;

const add = (path: string, value: string) => `JSONPatch{op: 'add', path: ${path}, value: ${value}}`;
const ofTrainer = (field: string) => `variables.trainerPath + ${text(field)}`;
const ofCollector = (field: string) => `variables.collectorPath + ${text(field)}`;
const mountAt = (path: string) => `{'name': ${text(STATE_VOLUME)}, 'mountPath': ${text(path)}}`;
const annotation = (key: string) => text(`/metadata/annotations/${escapePathComponent(key)}`);

const MARK_POD = cel`
  // Say on the pod what was changed.
  (has(object.metadata.annotations) ? [] : [${add("'/metadata/annotations'", '{}')}]) +
  [${add(annotation(CHANGED_ANNOTATION), "variables.changes.join(',')")}] +
  (has(object.spec.initContainers) ? [] : [${add("'/spec/initContainers'", '[]')}])`;

const ADD_SCRIPTS = cel`
  // Put a script in front of the trainer and of the collector, and give the two a volume to talk through.
  (!variables.getsHandover ? [] :
    [
      ${add("'/spec/volumes/-'", `{'name': dyn(${text(STATE_VOLUME)}), 'emptyDir': dyn({})}`)},
      ${add(ofTrainer('/volumeMounts/-'), mountAt(STATE_FOLDER))},
      ${add(ofTrainer('/command'), 'variables.trainerCommand')},
      ${add(ofTrainer('/args'), '[variables.trainerScript]')},
      ${add(ofCollector('/volumeMounts/-'), mountAt(STATE_FOLDER))},
      ${add(ofCollector('/volumeMounts/-'), mountAt(PROCESS_FOLDER))},
      ${add(ofCollector('/command'), 'variables.collectorCommand')},
      ${add(ofCollector('/args'), 'variables.stopFlags + variables.reportFlags')}
    ] +
    (has(variables.collector.env) ? [] : [${add(ofCollector('/env'), '[]')}]) +
    variables.collectorVariables.map(variable, ${add(ofCollector('/env/-'), 'variable')}))`;

const RESTRICT_COLLECTOR = cel`
  // Restrict the collector, as far as Pod Security demands.
  (!variables.getsHandover || size(variables.restrictions) == 0 ? [] :
    (has(variables.collector.securityContext) ? [] : [${add(ofCollector('/securityContext'), '{}')}]) +
    variables.restrictions.transformList(field, setting,
      ${add(`${ofCollector('/securityContext/')} + field`, 'setting')}))`;

const EXCLUDE_PORTS = cel`
  // Let the report pass the proxy by. Istio's CNI plugin reads the annotation, and its init container the last -o.
  (!variables.passesProxyBy ? [] :
    [${add(annotation(ISTIO_EXCLUDED_PORTS), 'variables.excludedPorts')}] +
    (variables.redirectorIndex < 0 ? [] : ['-o', variables.excludedPorts]).map(word,
      ${add("'/spec/initContainers/' + string(variables.redirectorIndex) + '/args/-'", 'word')}))`;

const MOVE_PROXY = cel`
  // As a native sidecar, a classic proxy is ready before the trainer starts, and stops after it.
  (!variables.movesProxy ? [] :
    (has(object.spec.containers[variables.classicProxyIndex].startupProbe) ? [] : [
      ${add("variables.proxyPath + '/startupProbe'", `{'periodSeconds': 1, 'failureThreshold': ${PROXY_START_SECONDS}}`)},
      ${add("variables.proxyPath + '/startupProbe/httpGet'", `{'path': dyn(${text(READY_PATH)}), 'port': dyn(${READY_PORT})}`)}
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

const PARTS = [
  MARK_POD,
  ADD_SCRIPTS,
  RESTRICT_COLLECTOR,
  EXCLUDE_PORTS,
  MOVE_PROXY,
  MOVE_COLLECTOR,
];

/** One mutation, since the API server would keep the earlier ones when a later one fails. */
export const MUTATION = `variables.trialName == '' || size(variables.changes) == 0 ? [] :

${PARTS.map((part) => part.trimEnd()).join(' +\n\n')}
`;
