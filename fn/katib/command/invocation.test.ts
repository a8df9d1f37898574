import * as assert from 'uvu/assert';
import { suite } from '../../testing/suite';
import { chooseInvocation, findArgumentProblem } from './invocation';
import { predictWord } from './words';

const test = suite("Katib's reading of a command");

const VALUES = { lr: ['-1e-05'], layers: ['a b'] };
const ENV = [
  { name: 'PLAIN', value: 'x' },
  { name: 'SPACED', value: '--a --b' },
];
const wordsOf = (command) => command.map((item) => predictWord(item, ENV, (name) => VALUES[name]));

// The command, its reading under auto, and part of the doubt about it.
const CASES = [
  [['python', 't.py', '--lr=${trialParameters.lr}', '^openib', 'é'], 'exact'],
  [['python', '$(PLAIN)', '$(KATIB_TRIAL_NAME)'], 'exact'],
  [['/bin/bash', '-c', 'a && b'], 'exact'],
  [['bash', '-euo', 'pipefail', '-c', 'a | b'], 'exact'],
  [['sh', '-c', 'a\nb\n'], 'exact'],
  [['sh', '-c', 'python t.py "$@"', 'sh', '--x'], 'exact'],
  [['conda', 'run', 'python3.11', '-uc', 'print(1)'], 'exact'],
  [['sh', '-c', 'python t.py', '--lr=1'], 'script'],
  [['/bin/sh', '-c', "'python t.py'"], 'words'],
  [['python t.py --lr ${trialParameters.lr}'], 'words'],
  [['python', 't.py', '--lr ${trialParameters.lr}', '$HOME', '*.csv', '--rank=$(RANK)'], 'words'],
  [['python', '--space="${trialParameters.unknown}"', '"${trialParameters.layers}"'], 'words'],
  [['cd', '/work', '&&', 'python', 't.py', '2>&1'], 'script'],
  [['SEED=1', 'python'], 'script'],
  [['python', '--name=my model'], 'words', 'split'],
  [['python', '$(SPACED)x y'], 'words', 'split'],
  [['python', '${trialParameters.layers}'], 'words', '"a b"'],
  [['python', "it's"], 'words', 'unmatched quote'],
  [['python', '{"a":1}'], 'words', 'strip the quotes'],
  [['python', ''], 'words', 'drop'],
  [['python', '#fff', '--lr=1'], 'script', 'comment'],
  [['python', '--re=a\\d+'], 'words', 'backslash'],
  [['/bin/sh', '-c', 'python t.py', '--lr=1'], 'exact', 'lose this argument'],
  [['bash', '-c', "G=$(a | awk '{print $1}'); python t.py", 'data'], 'script'],
  [['bash', '-c', 'f() { python t.py "$@"; }; f', 'data'], 'script'],
  [['sh', '-c', 'python t.py "$@"', '--lr=1'], 'script'],
  [['python', '--shape=(1,2)'], 'script', 'parentheses'],
  [['python', 'http://h/?a=1&b=2'], 'script', 'operator'],
];
for (const [command, kind, doubt] of CASES) {
  test(JSON.stringify(command), () => {
    const words = wordsOf(command);
    const invocation = chooseInvocation(words, 'auto');
    assert.is(invocation.kind, kind);
    if (doubt) assert.match(findArgumentProblem(words, invocation).problem, doubt);
    else assert.is(findArgumentProblem(words, invocation), undefined);
    assert.is(chooseInvocation(words, 'exact').kind, 'exact');
  });
}

test('shell keeps the reading that takes a script apart, and says so', () => {
  const words = wordsOf(['python', '-c', 'import a; a.run()']);
  assert.equal(findArgumentProblem(words, chooseInvocation(words, 'shell')), {
    index: 2,
    problem: 'will take this script apart',
  });
});

test.run();
