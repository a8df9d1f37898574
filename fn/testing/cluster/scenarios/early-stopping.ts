/** The collector ends training that does badly: it has to find the trainer as the main process's only child. */
import * as assert from 'uvu/assert';
import { collecting, PRIMARY } from '../harness/manifests';
import { endsAs, failure, forEach, hydrated, PROXIES, SUCCESS, trainInSight } from './steps';

const FILE = '/output/metrics.txt';

/** An Experiment's rules exist only at run time, so `container` can serve only a Trial that has them. */
const withRules = (mode, proxy, spec = {}) => ({
  ...hydrated(mode, proxy),
  hydrateTrial: mode === 'container',
  spec: { earlyStopping: { algorithmName: 'medianstop' }, ...spec },
  earlyStoppingRules: [{ name: 'accuracy', value: '0.5', comparison: 'less', startStep: 2 }],
});

/** Training does badly for as many steps as the rule allows, and is stopped. */
async function isStoppedEarly(trial, file = undefined) {
  const training = await trial.training();
  const emit = (line) => (file ? training.write(file, line) : training.print(line));
  await emit('accuracy=0.1');
  await trial.logged('collector', 'accuracy=0.1');
  await emit('accuracy=0.2');
  await endsAs(trial, { ...SUCCESS, reports: [['accuracy=0.1', 'accuracy=0.2']] });
  assert.equal(training.signals, ['SIGTERM']);
  assert.ok(trial.record.stoppedEarly, 'the early-stopping service was told');
}

export const earlyStopping = forEach(['webhook', 'container'], (mode) => ({
  ...forEach(PROXIES, (proxy) => ({
    async [`collector ${mode}, proxy ${proxy}`](cluster) {
      const trial = await cluster.start(withRules(mode, proxy));
      await isStoppedEarly(trial);
      if (mode === 'container') assert.match(await trial.log(PRIMARY), 'accuracy=0.1');
    },
  })),

  async [`collector ${mode}: File`](cluster) {
    const spec = collecting('File', { path: FILE, kind: 'File' });
    await isStoppedEarly(await cluster.start(withRules(mode, 'classic', spec)), FILE);
  },

  async [`collector ${mode}: a script of several lines`](cluster) {
    const container = { command: ['/bin/bash', '-c', 'echo starting\nexec train\n'] };
    await isStoppedEarly(await cluster.start({ ...withRules(mode, 'classic'), container }));
  },

  async [`collector ${mode}: rules that are never met`](cluster) {
    const trial = await cluster.start(withRules(mode, 'classic'));
    await trainInSight(trial);
    await endsAs(trial, SUCCESS);
    assert.not(trial.record.stoppedEarly);
  },

  async [`collector ${mode}: a failure stays a failure`](cluster) {
    const trial = await cluster.start(withRules(mode, 'classic'));
    await trainInSight(trial, { exitCode: 3 });
    // The branch that Katib appends for early stopping turns any failure into 1.
    await endsAs(trial, failure(mode === 'webhook' ? 1 : 3));
  },
}));
