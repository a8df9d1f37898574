import * as assert from 'uvu/assert';
import { COMMAND, experiment, run } from '../../testing/builders';
import { collector } from '../../testing/finding-cases/parts';
import { suite } from '../../testing/suite';

const test = suite('a metrics file on a claim');

const FILE = collector('File', { fileSystemPath: { kind: 'File', path: '/shelf/m.log' } });
const SHELF = { name: 'shelf', mountPath: '/shelf' };
const VOLUMES = [{ name: 'shelf', persistentVolumeClaim: { claimName: 'shelf' } }];

const severityIn = (source) =>
  run([source]).findings.find(({ code }) => code === 'metrics-file-shared')?.severity;
const under = (subPathExpr, fields = {}, parts = {}) =>
  severityIn(
    experiment({
      spec: FILE,
      container: { volumeMounts: [{ ...SHELF, subPathExpr }], ...fields },
      pod: { volumes: VOLUMES },
      ...parts,
    }),
  );
const fromField = (fieldPath, name = 'RUN') => ({ name, valueFrom: { fieldRef: { fieldPath } } });
const withValue = (value) => ({ name: 'RUN', value });
const POD_NAME = fromField('metadata.name', 'POD');

test('a variable that is the same in every trial sets no trial apart', () => {
  for (const env of [
    [withValue('nightly')],
    [fromField('metadata.namespace')],
    [fromField('spec.nodeName')],
    [fromField("metadata.labels['katib.kubeflow.org/experiment']")],
    [{ name: 'RUN', valueFrom: { configMapKeyRef: { name: 'a', key: 'b' } } }],
    // Kubernetes leaves these as they are written.
    [withValue('$(KATIB_TRIAL_NAME)')],
    [withValue('$(POD)'), POD_NAME],
  ])
    assert.is(under('$(RUN)', { env }), 'error', JSON.stringify(env));
  assert.is(under('$(RUN)', { envFrom: [{ configMapRef: { name: 'a' } }] }), 'error');
  assert.is(under('$$(KATIB_TRIAL_NAME)'), 'error');
});

test("one that has the trial's, the job's or the pod's name, or a parameter, does", () => {
  for (const env of [
    [fromField('metadata.uid')],
    [fromField("metadata.labels['batch.kubernetes.io/job-name']")],
    [withValue('lr-${trialParameters.lr}')],
    [POD_NAME, withValue('runs/$(POD)')],
  ])
    assert.is(under('$(RUN)', { env }), undefined, JSON.stringify(env));
  assert.is(under('$(RUN)/$(KATIB_TRIAL_NAME)', { env: [withValue('nightly')] }), undefined);
});

test("a label is as its value, and of the job's metadata only the name differs", () => {
  const labelled = (reference) =>
    under(
      '$(RUN)',
      { env: [fromField("metadata.labels['run']")] },
      {
        podMetadata: { labels: { run: '${trialParameters.run}' } },
        template: {
          trialParameters: [
            { name: 'lr', reference: 'lr' },
            { name: 'run', reference },
          ],
        },
      },
    );
  assert.equal(['${trialSpec.Name}', '${trialSpec.Namespace}'].map(labelled), [undefined, 'error']);
});

test('what only the run will show gets a warning', () => {
  assert.is(under('$(FROM_OPERATOR)'), 'warning');
  assert.is(under('$(RUN)', { env: [fromField('status.podIP')] }), 'warning');
});

test("a Workflow's own name, or its own claim, sets it apart", () => {
  const inWorkflow = (subPath, spec = { volumes: VOLUMES }) => {
    const container = { image: 'a:1', command: COMMAND, volumeMounts: [{ ...SHELF, subPath }] };
    const trialSpec = {
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Workflow',
      spec: { templates: [{ name: 'fit', container }], ...spec },
    };
    return severityIn(
      experiment({ spec: FILE, template: { primaryContainerName: 'main', trialSpec } }),
    );
  };
  assert.is(inWorkflow('runs'), 'error');
  assert.is(inWorkflow('{{inputs.parameters.run}}'), 'warning');
  assert.is(inWorkflow('{{workflow.name}}'), undefined);
  const claimed = { volumeClaimTemplates: [{ metadata: { name: 'shelf' } }] };
  assert.is(inWorkflow('runs', claimed), undefined);
});

test.run();
