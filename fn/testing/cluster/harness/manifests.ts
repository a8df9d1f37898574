import { TRAINER_IMAGES } from './images';

export const PRIMARY = 'trainer';
export const NAMESPACE = 'trials';
export const RESTRICTED_NAMESPACE = 'restricted';
export const PARAMETER = '${trialParameters.rate}';

export const namespace = (name, labels = {}) => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name, labels },
});

/** A pod template that runs `train`. `container` and `pod` are laid over the container and the spec. */
export function podTemplate({ container = {}, pod = {}, metadata = undefined, others = [] } = {}) {
  const trainer = {
    name: PRIMARY,
    image: TRAINER_IMAGES.slim,
    command: ['train', `--rate=${PARAMETER}`],
    ...container,
  };
  return { metadata, spec: { restartPolicy: 'Never', containers: [trainer, ...others], ...pod } };
}

export const job = (template, backoffLimit = 0) => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  spec: { backoffLimit, template },
});

/** An Experiment with one parameter, which takes only `value`. `spec` is laid over its spec. */
export function experiment(name, options = Object.create(null)) {
  const { value = '0.1', trialSpec = job(podTemplate(options), options.backoffLimit) } = options;
  // Katib refuses a parameter that the template does not use.
  const metadata = JSON.stringify(trialSpec).includes(PARAMETER)
    ? undefined
    : { annotations: { rate: PARAMETER } };
  return {
    apiVersion: 'kubeflow.org/v1beta1',
    kind: 'Experiment',
    metadata: { name, namespace: options.namespace ?? NAMESPACE, labels: options.labels },
    spec: {
      objective: { type: 'maximize', objectiveMetricName: 'accuracy' },
      algorithm: { algorithmName: 'random' },
      maxTrialCount: 20,
      parameters: [
        { name: 'rate', parameterType: 'categorical', feasibleSpace: { list: [value] } },
      ],
      trialTemplate: {
        primaryContainerName: PRIMARY,
        trialParameters: [{ name: 'rate', reference: 'rate' }],
        trialSpec: { metadata, ...trialSpec },
      },
      ...options.spec,
    },
  };
}

/** An Experiment's `spec` entry for a collector that reads a path. */
export const collecting = (kind, fileSystemPath, source = {}) => ({
  metricsCollectorSpec: { collector: { kind }, source: { fileSystemPath, ...source } },
});
