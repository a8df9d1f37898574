import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import * as assert from 'uvu/assert';
import { experiment, hydrated, podOf } from '../../fn/testing/builders';
import { execute } from '../../fn/testing/cli';
import { folderWith } from '../../fn/testing/folders';
import { trialOf } from '../models/katib';
import { startedAs } from '../models/kubernetes';
import { rewriteCommand } from '../models/webhook';
import { awkwardText } from '../../fn/testing/manifests';
import { holds } from '../../fn/testing/seeded';
import { suite } from '../../fn/testing/suite';
import { ALL_SHELLS, imagePath } from '../shell/images';

const test = suite('arguments, through real shells');

const folder = folderWith({ 'a.csv': '' });
const paths = Object.fromEntries(
  ALL_SHELLS.map((shell) => [shell, imagePath(shell, ['bash', 'mkfifo', 'tee', 'date'])]),
);
const PRINT = [join(paths.dash, 'printf'), '%s\\0'];
const metricsCollectorSpec = {
  collector: { kind: 'File' },
  source: { fileSystemPath: { path: join(folder, 'metrics') } },
};

/** What a trial's trainer prints. Generated state goes to a temporary folder, as there is no pod here. */
function printed(object, shell, { value = '1', isRewritten }) {
  const trial = trialOf(object, { name: 'trial', assignments: { lr: value } });
  const [container] = trial.spec.runSpec.spec.template.spec.containers;
  const { argv, env } = startedAs(isRewritten ? rewriteCommand(container, trial) : container);
  const [program, ...args] = argv.map((word) => word.replaceAll('/var/log/katib/', `${folder}/`));
  // In place of a collector, the report is there before it is asked for.
  const isHandedOver = args[1]?.includes('$handover.trained');
  if (isHandedOver) args[1] = args[1].replace('$handover.trained', '$handover.reported');
  rmSync(join(folder, '.handover.reported'), { force: true });
  const { status, stdout } = execute(program, args, {
    cwd: folder,
    env: { ...env, HOME: '/home/a b', PATH: paths[shell] },
  });
  return { status, words: stdout.split('\0').slice(0, -1) };
}

function variant(command, config) {
  const object = experiment({ container: { command }, spec: { metricsCollectorSpec } });
  return config ? hydrated([object], { istio: { mode: 'disabled' }, ...config })[0] : object;
}

const shell = fc.constantFrom(...ALL_SHELLS);
// Katib puts a value into JSON unescaped, so one with a quote or a backslash never gets as far as a pod.
const value = awkwardText.filter(
  (text) => JSON.stringify(text) === `"${text}"` && !text.includes('$$'),
);

test('under exact, any list of arguments and any parameter value arrives as it is', () => {
  holds(150, [fc.array(awkwardText, { maxLength: 5 }), value, shell], (words, lr, sh) => {
    const command = [
      ...PRINT,
      ...words.map((word) => word.replaceAll('$', '$$$$')),
      '${trialParameters.lr}',
    ];
    const expected = { status: 0, words: [...words, lr] };
    const viaWebhook = variant(command, { arguments: 'exact', collector: { mode: 'webhook' } });
    assert.equal(printed(viaWebhook, sh, { value: lr, isRewritten: true }), expected);
    assert.equal(printed(viaWebhook, sh, { value: lr, isRewritten: false }), expected);
    assert.equal(
      printed(variant(command, { arguments: 'exact' }), sh, { value: lr, isRewritten: false }),
      expected,
    );
  });
});

const shellWord = fc.constantFrom(
  'a',
  'two words',
  '"quoted ${trialParameters.lr}"',
  "'it is'",
  '$HOME',
  '"$HOME"',
  '*.csv',
  '~',
  '',
  'a\\ b',
  '$((1+1))',
  '`printf x`',
  '"a;b"',
  '{"a":1}',
  '2>&1',
);

test('under auto, a trial that works under Katib gets the same arguments in every mode', () => {
  holds(
    100,
    [
      fc.array(shellWord, { maxLength: 4 }),
      fc.constantFrom([], ['cd', '.', '&&'], ['A=1'], ['sh', '-c'], ['bash', '-c']),
      shell,
    ],
    (words, lead, sh) => {
      const command = [...lead, PRINT[0], `'${PRINT[1]}'`, ...words];
      const stock = printed(variant(command), sh, { isRewritten: true });
      assert.is(stock.status, 0);
      assert.equal(
        printed(variant(command, { collector: { mode: 'webhook' } }), sh, { isRewritten: true }),
        stock,
      );
      assert.equal(printed(variant(command, {}), sh, { isRewritten: false }), stock);
    },
  );
});

test("under the webhook, the metrics file gets what it would under Katib's own rewrite", () => {
  const collected = (object, sh) => {
    printed(object, sh, { isRewritten: true });
    return readFileSync(join(folder, 'metrics.log'), 'utf8');
  };
  for (const command of [
    ['printf', 'loss=1', '>', 'own.log'],
    ['sh', '-c', 'printf loss=0.5; printf loss=1'],
  ]) {
    const source = experiment({ container: { command } });
    const [ours] = hydrated([source], {
      istio: { mode: 'native' },
      collector: { mode: 'webhook' },
    });
    const [trainer] = podOf(ours).spec.containers;
    // There is no proxy here to quit.
    trainer.command[2] = trainer.command[2].replace(/^trap .* EXIT$/m, '');
    for (const sh of ALL_SHELLS)
      assert.equal([collected(source, sh), collected(ours, sh)], ['loss=1', 'loss=1']);
  }
});

test('the output of StdOut reaches both the log and the container, whole', () => {
  const [object] = hydrated([
    experiment({
      container: {
        command: ['sh', '-c', 'printf "%0100000d" 1; sleep 3 & printf end >&2; exit 3'],
      },
    }),
  ]);
  const [program, ...args] = podOf(object).spec.containers[0].command.map((word) =>
    word.replaceAll('/var/log/katib/', `${folder}/`),
  );
  rmSync(join(folder, '.handover.reported'), { force: true });
  for (const sh of ALL_SHELLS) {
    const { status, stdout } = execute(program, args, { env: { PATH: paths[sh] } });
    assert.equal([status, stdout.length, stdout.slice(-4)], [3, 100003, '1end']);
    assert.is(readFileSync(join(folder, 'metrics.log'), 'utf8'), stdout);
  }
});

test.run();
