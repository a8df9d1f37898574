import { experiment, job, katibConfig } from '../builders';
import {
  collector,
  container,
  filtered,
  parameters,
  REFERENCE,
  space,
  spec,
  template,
  templates,
} from './parts';

export const ADMISSION_CASES = {
  'experiment-name': [
    [41, 40].map((length) => [experiment({ metadata: { name: 'a'.repeat(length) } })]),
    ['1st', 'first'].map((name) => [experiment({ metadata: { name } })]),
  ],
  'trial-counts': [
    [spec({ maxTrialCount: 2 }), spec({ maxTrialCount: 2, parallelTrialCount: 2 })],
    [spec({ maxFailedTrialCount: -1 }), spec({ maxFailedTrialCount: 0 })],
  ],
  'invalid-objective': [
    ['minimise', 'maximize'].map((type) => spec({ objective: { type, objectiveMetricName: 'a' } })),
    ['a', 'b'].map((name) =>
      spec({
        objective: { type: 'minimize', objectiveMetricName: 'a', additionalMetricNames: [name] },
      }),
    ),
  ],
  'invalid-algorithm': [
    ['tpe', 'random'].map((algorithmName) => [
      experiment(),
      katibConfig({ suggestions: [{ algorithmName, image: 'service:1' }] }),
    ]),
    [spec({ resumePolicy: 'Always' }), spec({ resumePolicy: 'LongRunning' })],
  ],
  'invalid-parameter': [
    [space('int', { min: 1, max: 2 }), space('int', { min: '1', max: '2' })],
    [space('int', { min: '1' }), space('discrete', { list: ['1'] })],
    [space('categorical', { list: ['a'], step: '1' }), space('categorical', { list: ['a'] })],
    [spec({ nasConfig: {} }), spec({ nasConfig: {}, parameters: undefined })],
  ],
  'invalid-trial-parameter': [
    [
      parameters({ name: 'again', reference: 'lr' }),
      parameters({ name: 'again', reference: '${trialSpec.Kind}' }),
    ],
    [
      parameters({ name: 'lr', reference: '${trialSpec.Kind}' }),
      parameters({ name: 'kind', reference: '${trialSpec.Kind}' }),
    ],
    [parameters({ name: 'a', reference: 'nowhere' }), parameters()],
  ],
  'trial-parameter-unused': [
    [
      container({ command: ['train'] }),
      container({ command: ['train'], env: [{ name: 'LR', value: '${trialParameters.lr}' }] }),
    ],
  ],
  'trial-parameter-undeclared': [
    [container({ args: ['${trialParameters.rate}'] }), container({ args: ['${rate}'] })],
  ],
  'invalid-collector': [
    [
      spec(collector('File', { fileSystemPath: { path: 'log' } })),
      spec(collector('File', { fileSystemPath: { path: '/a/log' } })),
    ],
    [
      spec(collector('TensorFlowEvent', { fileSystemPath: { format: 'TEXT' } })),
      spec(collector('TensorFlowEvent')),
    ],
    [spec(collector('None')), spec(collector('PrometheusMetric'))],
    [filtered('(\\w+)=\\d+'), filtered('(?i)(?P<name>\\w+)=(\\d+)')],
    [filtered('(?<=x)(a)(b)'), filtered('{name: (loss), value: (b)}')],
  ],
  'invalid-template': [
    [false, true].map((readOnly) => [
      experiment({
        container: { volumeMounts: [{ name: 'a', mountPath: '/a', readOnly }] },
        pod: { volumes: [{ name: 'a', emptyDir: {} }] },
      }),
    ]),
    [container({ comand: ['a'] }), container({ securityContext: { privileged: false } })],
    [
      template({ trialSpec: { ...job(), metadata: { name: 'a' } } }),
      template({ trialSpec: { ...job(), metadata: { labels: { a: 'b' } } } }),
    ],
    [
      [...template(REFERENCE), templates()],
      [
        ...template({ ...REFERENCE, successCondition: 'status.a', failureCondition: 'status.b' }),
        templates(),
      ],
    ],
  ],
};
