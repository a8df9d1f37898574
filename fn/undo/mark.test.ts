import * as assert from 'uvu/assert';
import { render, revert } from '../index';
import { experiment, hydrated, run } from '../testing/builders';
import { assumeServed, config, manifests } from '../testing/manifests';
import { holds } from '../testing/seeded';
import { objectsIn, toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';
import { RECORD_ANNOTATION } from './record';

const test = suite('undoRecord: false');

const MARKED = { undoRecord: false };
const markOn = ({ metadata }) => metadata.annotations?.[RECORD_ANNOTATION];
const withoutMarks = (text) =>
  objectsIn(text).map((object) => {
    Reflect.deleteProperty(object.metadata.annotations ?? {}, RECORD_ANNOTATION);
    return object;
  });

test('marks are short, all else is as with a record, and a second render changes nothing', () => {
  holds(40, [manifests, config], (objects, given) => {
    assumeServed(objects, given);
    const spec = { ...given, ...MARKED, names: { hashSuffix: true } };
    const { output, findings } = run(objects, spec);
    for (const mark of objectsIn(output).map(markOn)) assert.ok((mark ?? '').length <= 80);
    const recorded = run(objects, { ...spec, undoRecord: true }).output;
    assert.equal(withoutMarks(output), withoutMarks(recorded));

    const again = run(output, spec);
    assert.fixture(again.output, output);
    const isNew = ({ code, severity }) =>
      severity !== 'info' && !findings.some((old) => old.code === code);
    assert.equal(again.findings.filter(isNew), []);
  });
});

test('a marked object passes through another config, or none, and beside a new one', () => {
  const { output } = run([experiment()], MARKED);
  assert.fixture(render(output).output, output);
  const added = toYaml(experiment({ metadata: { name: 'added' } }));
  const spec = { istio: { mode: 'wrap' } };
  assert.fixture(
    run(`${output}---\n${added}`, spec).output,
    `${output}---\n${run(added, spec).output}`,
  );
});

test('the mark hashes the source whatever the counts and the config', () => {
  const markOf = (parts, spec) =>
    JSON.parse(markOn(hydrated([experiment(parts)], { ...MARKED, ...spec })[0]));
  const mark = markOf({}, {});
  assert.equal(markOf({ spec: { maxTrialCount: 5 } }, { istio: { mode: 'wrap' } }), mark);
  assert.is.not(markOf({ container: { image: 'a' } }, {}).source, mark.source);
});

test('one object can ask for a mark', () => {
  const annotations = { 'katib-hydrate.dev/set': 'undoRecord=false' };
  const objects = [
    experiment({ metadata: { annotations } }),
    experiment({ metadata: { name: 'b' } }),
  ];
  assert.equal(
    hydrated(objects).map((object) => markOn(object).length <= 80),
    [true, false],
  );
});

test('revert says why it cannot, and --force takes out what it recognises', () => {
  const { output } = run([experiment()], { ...MARKED, istio: { mode: 'ignore' } });
  const refused = revert(output);
  assert.equal(
    [refused.output, refused.findings.map(({ code }) => code)],
    ['', ['no-undo-record']],
  );
  const forced = revert(output, { force: true });
  const metricsCollectorSpec = { collector: { kind: 'StdOut' } };
  assert.equal(
    objectsIn(forced.output),
    objectsIn(toYaml(experiment({ spec: { metricsCollectorSpec } }))),
  );
  assert.match(forced.findings[0].message, 'the wrapper of trainer');
});

test.run();
