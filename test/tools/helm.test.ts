import * as assert from 'uvu/assert';
import { render, revert } from '../../fn/index';
import { execute } from '../../fn/testing/cli';
import {
  commandsOf,
  copyOfExample,
  hydrationIn,
  installedEnvironment,
  runExample,
} from '../examples';
import { objectsIn } from '../../fn/testing/second-reader';
import { suite } from '../../fn/testing/suite';

const test = suite('under Helm');

const [forHelm4, forHelm3] = commandsOf('helm').map((command) => command.trimEnd());
const ROUTES = [
  { name: 'Helm 4', command: forHelm4.replace('./plugin\n', './plugin >&2\n'), hook: true },
  { name: 'Helm 3', command: forHelm3.replace(/^helm/, 'helm3'), hook: false },
];
const byName = (text) =>
  Object.fromEntries(
    objectsIn(text).flatMap((object) => (object ? [[object.metadata.name, object]] : [])),
  );

for (const { name, command, hook } of ROUTES) {
  test(`${name} hydrates the chart ${hook ? 'with' : 'but not'} its hook, reversibly`, () => {
    const { stdout } = runExample('helm', command);
    assert.equal(hydrationIn(stdout), { 'speech-warmup': true, 'speech-smoke': hook });
    const source = runExample('helm', 'helm template speech ./chart').stdout;
    assert.equal(byName(revert(stdout).output), byName(source));
    assert.is(
      render(stdout).findings.some(({ code }) => code === 'helm-hook'),
      !hook,
    );
  });

  test(`${name} accepts a chart with everything turned off`, () => {
    assert.equal(byName(runExample('helm', `${command} --set sweeps=null`).stdout), {});
  });

  test(`${name} fails on our error, which a terminal shows`, () => {
    const { status, stdout } = execute(
      'script',
      ['-qec', `${command} --post-renderer-args --set=istio.mode=other`, '/dev/null'],
      { cwd: copyOfExample('helm'), env: installedEnvironment() },
    );
    assert.is(status, 1);
    assert.match(stdout, 'invalid-config');
  });
}

test.run();
