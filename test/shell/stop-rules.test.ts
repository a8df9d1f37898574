/** Early stopping under the policy. */
import { setTimeout as sleep } from 'node:timers/promises';
import * as assert from 'uvu/assert';
import { collector } from '../../fn/testing/finding-cases/parts';
import { suite } from '../../fn/testing/suite';
import { inEachShell, kill, ofPolicy, until } from './pod';

const test = suite('stop rules under the policy, in real shells');

const STOP_FLAGS = ['-stop-rule', 'loss;5;greater;0', '-s-earlystop', 'stopper:6788'];
const BRANCH =
  '|| if [ "$$(cat /var/log/katib/$$$$.pid)" = early-stopped ]; then :; else exit 1; fi ';

/** A preview shows a first trial, which has no rules. Katib's webhook gives a later one these. */
function withRules(script, parts = {}) {
  const { trainer, collector } = ofPolicy(script, parts);
  const command = trainer.command.with(trainer.command.lastIndexOf('false'), 'true');
  const args = [trainer.args[0].replace('&& echo completed', (marker) => BRANCH + marker)];
  return {
    trainer: { ...trainer, command, args },
    collector: { ...collector, args: [...STOP_FLAGS, ...collector.args] },
  };
}

const outcome = async (pod, trainer) => [await trainer.code, pod.stored, pod.read('marked')];

test('each command of a pipeline gets SIGTERM and time to end, and then the Trial is marked', () =>
  inEachShell(withRules('train | cat -'), async (pod) => {
    pod.addProgram(
      'train',
      `trap 'exec >&-; sleep 0.3; : >saved; exit 1' TERM; sleep 300 & echo loss=9; wait`,
    );
    pod.collector();
    assert.equal(await outcome(pod, pod.trainer()), [0, 'loss=9\n', '\n']);
    assert.ok(pod.has('saved'));
  }));

test("a command that took the place of Katib's shell is stopped too", () =>
  inEachShell(withRules('exec train', { spec: collector('File') }), async (pod) => {
    pod.addProgram('train', 'echo loss=9 >var/log/katib/metrics.log; sleep 300 & wait');
    pod.collector();
    assert.equal(await outcome(pod, pod.trainer()), [0, 'loss=9\n', '\n']);
  }));

test('the rest of a script still runs, as under Katib', () =>
  inEachShell(withRules('train; upload', { spec: collector('File') }), async (pod) => {
    pod.addProgram('train', 'echo loss=9 >var/log/katib/metrics.log; exec sleep 300');
    pod.addProgram('upload', ': >uploaded');
    pod.collector();
    assert.equal(await outcome(pod, pod.trainer()), [0, 'loss=9\n', '\n']);
    assert.ok(pod.has('uploaded'));
  }));

test('a trainer that ignores SIGTERM is killed in the end', () =>
  inEachShell(withRules('train'), async (pod) => {
    pod.addProgram('train', `trap '' TERM; echo loss=9; exec sleep 300`);
    pod.collector();
    const trainer = pod.trainer({ adapt: (word) => word.replace(/sleep 60$/m, 'sleep 1') });
    assert.equal(await outcome(pod, trainer), [0, 'loss=9\n', '\n']);
  }));

test('a stop outlasts an outage and a killed collector', () =>
  inEachShell(withRules('train'), async (pod) => {
    pod.addProgram('train', 'echo loss=9; exec sleep 300');
    pod.write('answer', 'F0101 Failed to Report logs');
    const [first, trainer] = [pod.collector(), pod.trainer()];
    await until(() => pod.read('attempts')?.length >= 2);
    await kill(first);
    assert.not.ok(pod.has('marked'));
    pod.remove('answer');
    pod.collector();
    const [code, stored, marked] = await outcome(pod, trainer);
    assert.equal([code, stored.slice(0, 7), marked], [0, 'loss=9\n', '\n']);
  }));

test('a trial that meets no rule is reported, and not marked', () =>
  inEachShell(withRules('train'), async (pod) => {
    pod.addProgram('train', 'echo loss=1; sleep 1; echo Trial status is successfully updated');
    pod.collector();
    const expected = [0, 'loss=1\nTrial status is successfully updated\n', undefined];
    assert.equal(await outcome(pod, pod.trainer()), expected);
  }));

test('a failure stays a failure', () =>
  inEachShell(withRules('train'), async (pod) => {
    pod.addProgram('train', 'echo loss=1; exit 3');
    pod.collector();
    assert.equal(await outcome(pod, pod.trainer()), [1, undefined, undefined]);
  }));

test("a value that kills Katib's collector ends the watch, and not the trial", () =>
  inEachShell(withRules('train'), async (pod) => {
    pod.addProgram('train', 'echo loss=nan; until [ -e go ]; do sleep 0.1; done; echo loss=1');
    const [collecting, trainer] = [pod.collector(), pod.trainer()];
    await until(() => collecting.log.includes('the stop rules no longer apply'));
    pod.write('go');
    assert.equal(await outcome(pod, trainer), [0, 'loss=nan\nloss=1\n', undefined]);
  }));

test('a second run is watched from its start', () =>
  inEachShell(withRules('train', { pod: { restartPolicy: 'OnFailure' } }), async (pod) => {
    pod.addProgram(
      'train',
      '[ -e second ] || { : >second; echo loss=nan; exit 3; }; echo loss=9; exec sleep 300',
    );
    pod.collector();
    assert.is(await pod.trainer().code, 1);
    await sleep(500);
    const [code, stored, marked] = await outcome(pod, pod.trainer());
    assert.equal([code, stored.slice(0, 7), marked], [0, 'loss=9\n', '\n']);
  }));

test.run();
