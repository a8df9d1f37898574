/** Commands as people write them, and the arguments that training must then receive. */
import {
  CLASSIC,
  experiment,
  FAILS,
  forEach,
  LOST,
  PARAMETER,
  RATE,
  type Scenarios,
  SUCCEEDS,
  TRAIN,
  TRAINING,
} from '../player/scenario';

/** Among the stand-ins, an image with dash, bash, Python and GNU's tools. */
const DEBIAN = 'localhost/debian:1';
const PLACE = [{ name: 'PLACE', value: 'a b' }];
// No double quote or backslash: Katib pastes a value into JSON, so those break any template.
const SHELL_SYNTAX = "a  b; exit 7 | `id` $HOME ${x} 'q *> /tmp/x & #";
const ENDS_IN_NEWLINE = { command: ['sh', '-c', `echo starting\n${TRAIN} ${RATE}\n`] };

const FORMS = {
  'bash -ec in a Debian image': {
    image: DEBIAN,
    command: ['/bin/bash', '-ec'],
    args: [`[[ -n x ]]; trap 'echo leaving' EXIT\n${TRAIN} ${RATE} 'a b' # the last step`],
    expected: ['--rate=0.1', 'a b'],
    beyondPolicy: 'arguments',
  },
  'one string, with literal quotes round a parameter': {
    command: [`${TRAIN} --layers="${PARAMETER}"`],
    value: "[[1, 2], {'kind': 'conv'}]",
    expected: ["--layers=[[1, 2], {'kind': 'conv'}]"],
  },
  "shell syntax in a parameter, and Kubernetes' own $(VAR) and $$, under exact": {
    command: [TRAIN, PARAMETER, '', '$(PLACE)', '$$(PLACE)'],
    value: SHELL_SYNTAX,
    config: { arguments: 'exact' },
    expected: [SHELL_SYNTAX, '', 'a b', '$(PLACE)'],
    beyondPolicy: 'arguments',
  },
  'a variable for the shell, under shell': {
    command: [TRAIN, '$PLACE', RATE],
    config: { arguments: 'shell' },
    expected: ['a', 'b', '--rate=0.1'],
  },
};

export const scenarios: Scenarios = {
  // A classic proxy shows whether the quit at the end survives each form.
  ...forEach(
    Object.entries(FORMS),
    ([title, { value, config, expected, beyondPolicy, ...container }]) =>
      forEach(['native', 'webhook'], (mode) => ({
        [`${title}, collector ${mode}`]: {
          experiment: experiment({
            value,
            metadata: CLASSIC,
            container: { ...container, env: PLACE },
          }),
          config: { ...config, istio: { mode: 'wrap' }, collector: { mode } },
          beyondPolicy: mode === 'native' ? beyondPolicy : 'a mode',
          only: container.image && 'stand-ins',
          verdicts: { hydrated: { ...SUCCEEDS, args: expected } },
        },
      })),
  ),

  'a script that ends in a newline, and fails': {
    experiment: experiment({ container: ENDS_IN_NEWLINE }),
    config: { collector: { mode: 'webhook' } },
    beyondPolicy: 'arguments',
    training: `${TRAINING}; exit 3`,
    verdicts: { unmeshed: LOST, hydrated: { ...FAILS, exitCode: 3 } },
  },

  'a hand-written wait loop': {
    experiment: experiment({
      container: { command: ['/bin/sh', '-c', `until true; do sleep 1; done; ${TRAIN}`] },
    }),
    beyondPolicy: 'arguments',
    verdicts: { unmeshed: { ...FAILS, log: /syntax error/i }, hydrated: SUCCEEDS },
  },
};
