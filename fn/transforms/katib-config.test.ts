import * as assert from 'uvu/assert';
import { policy, render } from '../index';
import { configText, experiment, katibConfig, podOf, run } from '../testing/builders';
import { NO_COMMAND, STOPS, WEBHOOK } from '../testing/finding-cases/parts';
import { objectsIn, readAll, toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';

const test = suite("katib-config's waitAllProcesses");

const image = 'file-metrics-collector';
const INSTALL = katibConfig({
  metricsCollectors: [
    { kind: 'StdOut', image },
    { kind: 'File', image, waitAllProcesses: true },
  ],
});
const waiting = (waitAllProcesses) => ({ collector: { waitAllProcesses } });

function written({ output }) {
  const { data } = objectsIn(output).find(({ kind }) => kind === 'ConfigMap');
  const [{ runtime }] = readAll(data['katib-config.yaml']);
  return runtime.metricsCollectors.map(({ waitAllProcesses }) => waitAllProcesses);
}

/** As release 0.3 left it in a kpt package: by our record, and with no reason beside it. */
const WRITTEN_UNASKED = `apiVersion: v1
kind: ConfigMap
metadata:
  name: katib-config
  namespace: kubeflow
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"changes":[["add","0/data/katib-config.yaml/runtime/metricsCollectors/0/waitAllProcesses","324swo"]]}'
data:
  katib-config.yaml: |
    runtime:
      metricsCollectors:
        - kind: StdOut
          waitAllProcesses: false
`;

test('it is written only when a setting asks for it', () => {
  assert.equal(written(run([INSTALL])), [undefined, true]);
  assert.equal(written(run([INSTALL], WEBHOOK)), [false, true]);
  assert.equal(written(run([INSTALL], waiting(false))), [false, false]);
  assert.equal(written(run([INSTALL], waiting(true))), [true, true]);
  assert.equal(written(run([INSTALL], { ...WEBHOOK, admissionPolicy: 'v1' })), [undefined, true]);
});

test('it goes when the setting does', () => {
  const { output } = run([INSTALL], waiting(false));
  assert.equal(written(render(output, { config: configText() })), [undefined, true]);
});

test('it stays where an earlier release wrote it in place, until a setting says otherwise', () => {
  const result = render(WRITTEN_UNASKED, { config: configText() });
  assert.fixture(result.output, WRITTEN_UNASKED);
  assert.equal(result.findings, []);
  assert.equal(written(render(WRITTEN_UNASKED, { config: configText(waiting(true)) })), [true]);
});

test('it stays while a live Experiment has a native proxy that nothing quits, unless the policy serves that', () => {
  const keep = run([experiment({ container: NO_COMMAND })]).output;
  const set = { 'entrypoints.trainer.entrypoint.0': 'train' };
  const input = toYaml(INSTALL, experiment({ container: NO_COMMAND }));
  assert.equal(written(render(input, { keep, set })), [false, true]);
  assert.equal(written(render(input, { keep, set, context: policy().output })), [undefined, true]);
});

test('a new pod is the same whatever the setting and katib-config say', () => {
  const pods = [
    run([experiment({ spec: STOPS })]),
    run([experiment({ spec: STOPS })], waiting(false)),
    run([experiment({ spec: STOPS }), INSTALL], waiting(false)),
  ].map(({ output }) => JSON.stringify(podOf(objectsIn(output).at(-1))));
  assert.match(pods[0], '/quitquitquit');
  assert.is(new Set(pods).size, 1);
});

test.run();
