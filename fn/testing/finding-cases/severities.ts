/** Inputs that draw a finding with one of its `otherSeverities`, where no case of a remedy does. */
import { configMap, experiment, hydrated, katibConfig, namespace, operatorJob } from '../builders';
import { authorization, peerAuthentication, rayJob } from '../kinds';
import { toYaml } from '../second-reader';
import { casesOf } from './index';
import {
  collector,
  command,
  pytorch,
  REFERENCE,
  spec,
  STOPS,
  template,
  templates,
  WEBHOOK,
  withConfig,
  WRAP,
} from './parts';
import { injector, vaultFirst } from './pods';
import { writingTo } from './reports';

/** The first input that draws a code, as `{ objects, config }`. */
function firstInputOf(code) {
  const [[input]] = casesOf(code);
  return input.objects ? input : { objects: input };
}

const isExperiment = ({ kind }) => kind === 'Experiment';

/** The same input, with its Experiment opted out of Katib's webhooks. */
function optedOut({ objects, config }) {
  const copies = structuredClone(objects);
  copies.find(isExperiment).metadata.labels = { 'katib.kubeflow.org/webhooks': 'disabled' };
  return withConfig(copies, { ...config, webhooks: { experiments: 'optOut' } });
}

/** The same input, with its Experiment in the cluster as it is written. */
function runningAsWritten(input) {
  return { ...input, keep: toYaml(...input.objects.filter(isExperiment)) };
}

/** The same input, with its Experiment hydrated before the other objects were there. */
function hydratedEarlier({ objects, config }, earlierObjects = []) {
  const earlier = hydrated([...objects.filter(isExperiment), ...earlierObjects], config);
  const others = objects.filter((object) => !isExperiment(object));
  return withConfig([...earlier.filter(isExperiment), ...others], config);
}

/** For each code, its first case, changed so that it draws `severity`. */
function derivedCases(severity, change, codes) {
  return Object.fromEntries(
    codes.map((code) => [code, { [severity]: change(firstInputOf(code)) }]),
  );
}

const NO_MESH = namespace('team', { 'istio-injection': 'disabled' });
const MESHED = namespace('team', { 'istio-injection': 'enabled' });
const AMBIENT = namespace('team', { 'istio.io/dataplane-mode': 'ambient' });
const WAITS_FOR_ALL = katibConfig({
  metricsCollectors: [{ kind: 'StdOut', image: 'collector:1', waitAllProcesses: true }],
});
const TF_JOB = template({ trialSpec: operatorJob('TFJob', 'tfReplicaSpecs', { Worker: 2 }) });
const SWEEP = toYaml(experiment());
const TEAM = toYaml(namespace());
const RAY_JOB = rayJob({}, 'ray-job-submitter');

export const SEVERITY_CASES = {
  ...derivedCases('error', optedOut, [
    'experiment-name',
    'trial-counts',
    'invalid-objective',
    'invalid-algorithm',
    'invalid-parameter',
    'invalid-trial-parameter',
    'trial-parameter-unused',
    'invalid-collector',
  ]),
  ...derivedCases('warning', runningAsWritten, [
    'search-parameter-unused',
    'pod-cannot-start',
    'trial-cannot-be-made',
    'pod-security-refused',
    'quota-refused',
    'helper-never-ends',
    'metrics-mount-taken',
    'volume-hides-command',
  ]),
  ...derivedCases('warning', hydratedEarlier, [
    'report-cannot-arrive',
    'istio-disabled-in-namespace',
  ]),
  // The config asks for a mode that the old Katib supports, but the Experiment keeps its native collector.
  'version-too-old': {
    warning: { ...hydratedEarlier(firstInputOf('version-too-old')), config: WEBHOOK },
  },
  'metrics-file-shared': {
    warning: writingTo('/shelf/m.log', { mount: {}, spec: { parallelTrialCount: 1 } }),
  },
  'proxy-restart-fails-job': {
    warning: hydratedEarlier(firstInputOf('proxy-restart-fails-job'), [NO_MESH]),
  },
  'invalid-template': {
    error: optedOut({ objects: [experiment({ container: { comand: ['a'] } })] }),
  },
  'unknown-field': { error: SWEEP.replace('trialParameters:', 'trialParams:') },
  'condition-never-holds': {
    warning: template({
      trialSpec: { apiVersion: 'example.com/v1', kind: 'Run' },
      successCondition: 'status.state',
    }),
  },
  'metric-never-matches': {
    warning: spec({
      objective: { type: 'minimize', objectiveMetricName: 'loss', additionalMetricNames: ['a/b'] },
    }),
  },
  'early-stopping-unsupported': { warning: spec({ ...STOPS, ...collector('Push') }) },
  'starts-before-proxy': {
    warning: withConfig([...firstInputOf('starts-before-proxy').objects, injector(true)], WRAP),
  },
  'helper-starts-first': { info: [vaultFirst()] },
  'pod-reference-stale': { warning: runningAsWritten(firstInputOf('pod-reference-stale')) },
  'collector-waits-forever': {
    error: withConfig([...spec(STOPS), MESHED, WAITS_FOR_ALL], { istio: { mode: 'ignore' } }),
  },
  'workers-behind-sidecars': { info: [...TF_JOB, peerAuthentication('STRICT')] },
  'submitter-out-of-reach': {
    info: withConfig([{ ...RAY_JOB, spec: { ...RAY_JOB.spec, ...collector('Push') } }], {
      istio: { mode: 'disabled' },
    }),
  },
  'kind-not-watched': {
    error: [
      ...pytorch({ Master: 1 }),
      configMap('katib-config', {
        'katib-config.yaml': toYaml({
          init: { controller: { trialResources: ['Job.v1.batch'] } },
          runtime: { suggestions: [{ algorithmName: 'random', image: 'service:1' }] },
        }),
      }),
    ],
  },
  'traffic-denied': {
    warning: runningAsWritten(firstInputOf('traffic-denied')),
    info: [...TF_JOB, AMBIENT, authorization('team', { rules: [] })],
  },
  'template-reference-stale': {
    error: [...template(REFERENCE), templates('templates-b5f8g2h6kt')],
  },
  'setting-has-no-target': {
    info: withConfig([experiment()], { collector: { mode: 'webhook', images: { StdOut: 'a:1' } } }),
  },
  'built-folder': {
    info: command({ 'a.yaml': SWEEP, 'overlay/kustomization.yaml': 'namespace: b' }, 'check', '.'),
  },
  'earlier-render-ignored': {
    info: command(
      { 'a.yaml': TEAM, 'out/a.yaml': TEAM, 'out/.katib-hydrate-files': 'a.yaml\n' },
      'check',
      '.',
    ),
  },
};
