/** A team adopts the tool while its sweeps are running, and goes on from there. */
import * as assert from 'uvu/assert';
import { render } from '../../fn/index';
import { configText, podOf } from '../../fn/testing/builders';
import { cli } from '../../fn/testing/cli';
import { folderWith } from '../../fn/testing/folders';
import { objectsIn, toYaml } from '../../fn/testing/second-reader';
import { type Katib, sweep } from './katib';

/** `keeps` says what `--keep` is given: the cluster's Experiments, or what was last applied. */
export async function tellStory(katib: Katib, { keeps, undoRecord }) {
  const [old, second, third] = ['old', 'second', 'third'].map((name) => sweep(katib, name));
  const nameOf = ({ metadata }) => metadata.name;
  const sources = [old];
  let settings = {};
  let applied = toYaml(old);

  const troubleIn = (findings) =>
    findings.flatMap(({ severity, code, object }) =>
      severity === 'info' ? [] : [[code, object.name]],
    );
  // It was never hydrated, and nothing shows the tool that its namespace is outside the mesh.
  const mayHang = ['collector-waits-forever', nameOf(old)];
  const config = () => configText({ ...settings, undoRecord });
  const toKeep = async () => (keeps === 'cluster' ? katib.get() : applied);

  /** `endangered` are the sweeps that Katib would refuse, were they not kept. */
  async function step(title, endangered = []) {
    const [text, against] = [toYaml(...sources), await katib.get()];
    const careless = render(text, { config: config() }).output;
    assert.equal(await katib.apply(careless, { dryRun: true }), endangered.map(nameOf), title);
    const { findings, output } = render(text, { config: config(), keep: await toKeep(), against });
    assert.equal([troubleIn(findings), await katib.apply(output)], [[mayHang], []], title);
    applied = output;
    for (const source of sources) await katib.reach(nameOf(source), 'Running');
  }

  assert.equal(await katib.apply(applied), []);
  await katib.reach(nameOf(old), 'Running');
  await step('adopt', [old]);

  sources.push(second);
  await step('add one', [old]);

  settings = { collector: { resources: { StdOut: { requests: { cpu: '10m' } } } } };
  await step('change the config', [old, second]);

  sources.push(third);
  await step('add another', [old, second]);

  for (const source of sources) source.spec.maxTrialCount = 5;
  await step('raise the trial counts', [old, second]);

  const live = new Map(objectsIn(await katib.get()).map((found) => [nameOf(found), found]));
  const stateOf = (source) => {
    const { spec } = live.get(nameOf(source));
    const [collector] = podOf({ spec }).spec.initContainers ?? [];
    return [spec.maxTrialCount, collector?.resources.requests.cpu];
  };
  assert.equal(sources.map(stateOf), [
    [5, undefined],
    [5, '50m'],
    [5, '10m'],
  ]);

  third.spec.parameters[0].feasibleSpace.max = '0.5';
  const cwd = folderWith({
    'sweeps.yaml': toYaml(...sources),
    'config.yaml': config(),
    'keep.yaml': await toKeep(),
  });
  // Only the cluster shows that a sweep is live, so an earlier render has to be given as --against.
  const memory = keeps === 'cluster' ? [] : ['--against', 'keep.yaml'];
  const flags = ['--config', 'config.yaml', '--keep', 'keep.yaml', ...memory, '--format', 'json'];
  const { status, stdout } = cli(['check', 'sweeps.yaml', ...flags], { cwd });
  const { findings } = JSON.parse(stdout);
  assert.equal(
    [status, troubleIn(findings), findings[0].field],
    [
      1,
      [['live-experiment-changed', nameOf(third)], mayHang],
      'spec.parameters[0].feasibleSpace.max',
    ],
  );
  const edited = render(toYaml(third), { config: config() }).output;
  assert.equal(await katib.apply(edited), [nameOf(third)], 'edit a running sweep');
}
