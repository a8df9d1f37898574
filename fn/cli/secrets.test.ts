import { chmodSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { runOnStream } from '../pipeline';
import { configText, experiment, hydrated, podOf } from '../testing/builders';
import { cli } from '../testing/cli';
import { folderWith } from '../testing/folders';
import { objectsIn, toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';
import { formatCheckOutput, FORMATS } from './report';

const test = suite('Secrets');

const secret = (password, name = 'store') =>
  `apiVersion: v1\nkind: Secret\nmetadata:\n  name: ${name}\nstringData:\n  password: ${password}\n`;

test('an error in one gives its line, and none of its text in any format', () => {
  const passwords = [
    ...['*', '|', '>', '@', '`', '%', '!a!', '!<', '"\\', '"\\x', '[', '- ', ']', '"a" '].map(
      (start) => `${start}QQQQ`,
    ),
    '"\\QQQQ"',
    '| QQQQ',
    'QQQQ: QQQQ',
    '{QQQQ: 1, QQQQ: 2}',
  ];
  for (const password of passwords) {
    const inputs = [{ name: 'store.yaml', text: secret(password) }];
    const { findings } = runOnStream(inputs, { isCheck: true });
    assert.equal(
      findings.map(({ code, line }) => [code, line]),
      [['invalid-yaml', 6]],
      password,
    );
    for (const format of FORMATS)
      assert.not.match(formatCheckOutput(findings, format, false), /Q|@|`/, password);
  }
});

/** Ways to write a container's `env`, right and wrong, each with a canary for a value. */
const ENVS = [
  ['TOKEN=QQQQ'],
  'TOKEN=QQQQ',
  { TOKEN: 'QQQQ' },
  [{ TOKEN: 'QQQQ' }],
  [{ 'TOKEN=QQQQ': null }],
  [{ name: 'TOKEN', value: 987654321 }],
  [{ name: 'TOKEN', value: ['QQQQ'] }],
  [{ name: 'TOKEN', valueFrom: 'QQQQ' }],
  [{ name: 'TOKEN', value: 'QQQQ', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } }],
  [{ name: 'TOKEN', value: 'QQQQ "\\ $(OTHER) ${trialParameters.lr}' }],
  [{ value: 'QQQQ' }],
  [
    { name: 'TOKEN', value: 'QQQQ' },
    { name: 'TOKEN', value: 'QQQQ' },
  ],
];

function assertHidden(objects, options = {}) {
  const { findings } = runOnStream([{ name: 'in.yaml', text: toYaml(...objects) }], options);
  for (const format of FORMATS)
    assert.not.match(
      formatCheckOutput(findings, format, false),
      /QQQQ|987654321/,
      toYaml(...objects),
    );
  return findings;
}

test("no variable's value is in a message, wherever its container is", () => {
  for (const env of ENVS) {
    const helper = { name: 'helper', image: 'helper:1', env };
    const metricsCollectorSpec = { collector: { kind: 'Custom', customCollector: helper } };
    const command = ['train', '$(TOKEN) b'];
    assertHidden([experiment({ container: { env, command } })]);
    assertHidden([experiment({ pod: { initContainers: [helper] } })]);
    assertHidden([experiment({ spec: { metricsCollectorSpec } })]);
    assertHidden([...objectsIn(configText({ sidecars: { add: [helper] } })), experiment()]);
  }
});

test('nor is one in what --force says that it drops', () => {
  for (const env of ENVS) {
    const [stored] = hydrated([experiment()]);
    podOf(stored).spec.initContainers[0].env = env;
    assert.is(assertHidden([stored], { force: true })[0].code, 'generated-text-dropped');
  }
  const [stored] = hydrated([experiment({ container: { env: [{ name: 'a.b', value: '1' }] } })]);
  podOf(stored).spec.containers[0].env.at(-1).value = 'QQQQ';
  assert.is(assertHidden([stored], { force: true })[0].code, 'generated-text-dropped');
});

test('no file is written with wider permissions than its source, new or not', () => {
  const list = `kind: List\nitems:\n- ${secret('b', 'listed').replace(/\n(?=.)/g, '\n  ')}`;
  const cwd = folderWith({ 'in/one.yaml': secret('a'), 'in/list.yaml': list });
  const modesAfter = (mode) => {
    for (const name of ['one', 'list']) chmodSync(join(cwd, `in/${name}.yaml`), mode);
    assert.is(cli(['render', 'in', '-o', 'out'], { cwd }).status, 0);
    return ['store', 'listed'].map(
      (name) => statSync(join(cwd, `out/40_secret_${name}.yaml`)).mode & 0o777,
    );
  };
  process.umask(0o022);
  assert.equal(modesAfter(0o750), [0o640, 0o640]);
  assert.equal(modesAfter(0o600), [0o600, 0o600]);
  assert.equal(modesAfter(0o644), [0o600, 0o600]);
});

test.run();
