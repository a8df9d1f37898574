import { experiment, katibWebhooks, namespace, operatorJob, podTemplate } from '../builders';
import {
  authorization,
  INITIALIZER,
  MPI_RUNTIME,
  peerAuthentication,
  pipelineRun,
  rayJob,
  runtime,
  runtimeJob,
  trainJob,
} from '../kinds';
import { annotated, collector, pytorch, remedies, template, withConfig, WRAP } from './parts';

const WORKERS = { trialSpec: operatorJob('PyTorchJob', 'pytorchReplicaSpecs', { Worker: 2 }) };
const STRICT = peerAuthentication('STRICT');
const inMode = (mode) => [
  annotated({ 'katib-hydrate.dev/istio': mode }, { template: WORKERS }),
  STRICT,
];
const DISTROLESS = { container: { image: 'distroless/cc:1' }, spec: collector('File') };
const PUSHES = { spec: collector('Push') };
const pushing = (object) => ({ ...object, spec: { ...object.spec, ...PUSHES.spec } });
const INITIALIZED = trainJob({ initializer: { dataset: {} } });
const TRAINER = runtimeJob('node', 'trainer');
const LAUNCHER = { primaryPodLabels: { 'jobset.sigs.k8s.io/replicatedjob-name': 'launcher' } };
const NO_MESH = { istio: { mode: 'disabled' } };
const INJECTED = namespace('team', { 'istio-injection': 'enabled' });
const ambient = (name) => namespace(name, { 'istio.io/dataplane-mode': 'ambient' });
const IN_AMBIENT = [experiment(), ambient('team'), STRICT];

export const WORKERS_CASES = {
  'workers-behind-sidecars': [
    [pytorch({ Master: 1, Worker: 1 }), pytorch({ Master: 1, Worker: 0 })],
    ...remedies([...template(WORKERS), STRICT], {
      'istio.workerBypass': withConfig([...template(WORKERS), STRICT], {
        istio: { workerBypass: ['10.0.0.0/8'] },
      }),
      ambient: inMode('ambient'),
      disabled: inMode('disabled'),
    }),
  ],
  'image-needs-shell': [
    ...remedies([experiment({ ...DISTROLESS, jobSpec: { backoffLimit: 0 } })], {
      'use an image that has': [experiment({ container: { image: 'distroless/cc:debug' } })],
      'collector.wrapCommand=false': [
        annotated(
          { 'katib-hydrate.dev/set': 'collector.wrapCommand=false' },
          { ...DISTROLESS, jobSpec: { backoffLimit: 0 } },
        ),
      ],
    }),
    ...remedies(withConfig([experiment(PUSHES)], WRAP), {
      suppress: withConfig([experiment(PUSHES)], {
        ...WRAP,
        findings: { suppress: ['image-needs-shell'] },
      }),
      'istio: native': withConfig(
        [annotated({ 'katib-hydrate.dev/istio': 'native' }, PUSHES)],
        WRAP,
      ),
    }),
    [withConfig([experiment(PUSHES)], WRAP), withConfig([experiment()], WRAP)],
  ],
  'runtime-assumed': [
    [[trainJob()], [trainJob(), runtime([TRAINER])], 'Add the runtime'],
    [
      [trainJob(), runtime([runtimeJob('node')])],
      [trainJob(), runtime([TRAINER])],
      "Trainer's label",
    ],
  ],
  'collector-may-be-stopped': [
    [{ taskRef: { name: 'fit' } }, { taskSpec: { steps: [{ name: 'fit', script: 'fit' }] } }].map(
      (task) => [pipelineRun([task])],
    ),
  ],
  'primary-container-missing': [
    [
      template({ primaryContainerName: 'other' }),
      [experiment()],
      'the name in primaryContainerName',
    ],
    ...remedies([INITIALIZED, runtime([INITIALIZER, TRAINER])], {
      'If another pod prints': [INITIALIZED, runtime([INITIALIZER, TRAINER]), katibWebhooks()],
    }),
  ],
  'no-primary-pod': [
    [[trainJob({}, LAUNCHER)], [trainJob({}, LAUNCHER), MPI_RUNTIME]],
    [{}, LAUNCHER].map((labels) => [trainJob({ runtimeRef: { name: 'mlx-distributed' } }, labels)]),
    [{ Worker: 2 }, { Master: 1, Worker: 1 }].map((roles) =>
      template({
        trialSpec: operatorJob('PaddleJob', 'paddleReplicaSpecs', roles),
        primaryPodLabels: { 'training.kubeflow.org/job-role': 'master' },
      }),
    ),
  ],
  'submitter-out-of-reach': [
    [[pushing(rayJob())], [pushing(rayJob({ submissionMode: 'HTTPMode' }))]],
    [
      withConfig([pushing(rayJob({}, 'ray-job-submitter')), INJECTED], NO_MESH),
      [pushing(rayJob({}, 'ray-job-submitter')), INJECTED],
    ],
    ...[undefined, podTemplate({ container: { command: undefined } })].map((own) => [
      withConfig([rayJob({ submitterPodTemplate: own })], NO_MESH),
      withConfig([rayJob({ submitterPodTemplate: podTemplate() })], NO_MESH),
      'a submitterPodTemplate',
    ]),
  ],
  'traffic-denied': [
    [[], [{ from: [{ source: { namespaces: ['kubeflow'] } }] }]].map((rules) => [
      ...IN_AMBIENT,
      ambient('kubeflow'),
      authorization('team', { rules }),
    ]),
  ],
  'suggestion-unreachable': [
    ...remedies([...IN_AMBIENT, namespace('kubeflow')], {
      'admit plain text': [
        ...IN_AMBIENT,
        namespace('kubeflow'),
        peerAuthentication('PERMISSIVE', { 'katib.kubeflow.org/suggestion': 'tune' }),
      ],
      "Katib's own Namespace": [...IN_AMBIENT, ambient('kubeflow')],
    }),
    [IN_AMBIENT, [experiment(), INJECTED, STRICT]],
  ],
};
