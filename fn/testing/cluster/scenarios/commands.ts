/** Commands as people write them, and the arguments that training must then receive. */
import * as assert from 'uvu/assert';
import { TRAINER_IMAGES } from '../harness/images';
import { PARAMETER } from '../harness/manifests';
import { endsAs, failure, forEach, hydrated, SUCCESS, train, trainInSight } from './steps';

const RATE = `--rate=${PARAMETER}`;
const PLAIN = ['--rate=0.1'];
const SPACED = ['--rate=0.1', 'a b'];
// No double quote or backslash: Katib pastes a value into JSON, so those break any template.
const SHELL_SYNTAX = "a  b; exit 7 | `id` $HOME ${x} 'q *> /tmp/x & #";

const FORMS = {
  '/bin/bash -c': {
    command: ['/bin/bash', '-c', `[[ -n x ]] && train ${RATE} "a b"`],
    expected: SPACED,
  },
  'bash -ec': {
    command: ['bash', '-ec'],
    args: [`cd /tmp; train ${RATE} 'a b'`],
    expected: SPACED,
  },
  'a script that ends in a newline': {
    command: ['sh', '-c', `echo starting\ntrain ${RATE}\n`],
    fails: true,
  },
  'a script that ends in a comment': {
    command: ['sh', '-c', `train ${RATE} # the last step`],
    fails: true,
  },
  'a script that uses exec': {
    command: ['sh', '-c', `echo starting\nexec train ${RATE}`],
    fails: true,
  },
  'a script with its own trap': {
    command: ['bash', '-c', `trap 'echo leaving' EXIT\ntrain ${RATE}`],
    fails: true,
  },
  'python -c': {
    command: ['python', '-c', `import os\nos.execvp("train", ["train", "${RATE}", 'a b'])`],
    expected: SPACED,
  },
  'one string with spaces': { command: [`train ${RATE}`] },
  'literal quotes round a parameter': {
    command: ['train', `--layers="${PARAMETER}"`],
    value: "[[1, 2], {'kind': 'conv'}]",
    expected: ["--layers=[[1, 2], {'kind': 'conv'}]"],
  },
  'args with no command': {
    args: [RATE],
    config: {
      entrypoints: { [TRAINER_IMAGES.slim]: { entrypoint: ['train'], cmd: ['--from-image'] } },
    },
  },
  "Kubernetes' own $(VAR) and $$": {
    command: ['train', '$(PLACE)', '$$(PLACE)', RATE],
    env: [{ name: 'PLACE', value: 'a b' }],
    config: { arguments: 'exact' },
    expected: ['a b', '$(PLACE)', ...PLAIN],
  },
  'a parameter full of shell syntax, under exact': {
    command: ['train', PARAMETER, '', RATE],
    value: SHELL_SYNTAX,
    config: { arguments: 'exact' },
    expected: [SHELL_SYNTAX, '', `--rate=${SHELL_SYNTAX}`],
  },
  'a variable for the shell, under shell': {
    command: ['train', '$PLACE', RATE],
    env: [{ name: 'PLACE', value: 'a b' }],
    config: { arguments: 'shell' },
    expected: ['a', 'b', ...PLAIN],
  },
};

function scenariosFor(mode, proxy, [title, form]) {
  const { command, args, env, value, config, expected = PLAIN, fails } = form;
  const options = { ...hydrated(mode, proxy, config), value, container: { command, args, env } };
  const run = mode === 'webhook' ? trainInSight : train;
  const failing = {
    async [`collector ${mode}: ${title}, failing`](cluster) {
      const trial = await cluster.start(options);
      await run(trial, { exitCode: 3 });
      await endsAs(trial, failure(3));
    },
  };
  return {
    async [`collector ${mode}: ${title}`](cluster) {
      const trial = await cluster.start(options);
      assert.equal((await run(trial)).args, expected);
      await endsAs(trial, SUCCESS);
    },
    ...(fails && mode === 'webhook' && failing),
  };
}

// A classic proxy shows whether the quit at the end survives each form.
export const commands = forEach(Object.entries(FORMS), (form) => ({
  ...scenariosFor('webhook', 'classic', form),
  ...scenariosFor('native', 'none', form),
  ...scenariosFor('container', 'none', form),
}));
