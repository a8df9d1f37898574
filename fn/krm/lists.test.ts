import * as assert from 'uvu/assert';
import { hydrateResourceList, render } from '../index';
import { configMap, configText, experiment, namespace } from '../testing/builders';
import { objectsIn, readAll, toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';
import { readStream } from './stream';

const test = suite('Lists in pieces');

const FORMATS = { 'block YAML': toYaml, JSON: (list) => `${JSON.stringify(list, null, 4)}\n` };
const listOf = (items) => ({ apiVersion: 'v1', items, kind: 'List', metadata: {} });
const lineOf = (text, words) => text.slice(0, text.indexOf(words)).split('\n').length;

for (const [name, format] of Object.entries(FORMATS)) {
  test(`in ${name}, an item that nothing needs is parsed only by a check`, () => {
    const text = format(listOf([configMap('c', { a: '1', b: '2' })])).replace(/b("?:)/, 'a$1');
    assert.is(render(text).output, text);
    const [{ message, line }] = readStream([
      { name: 'input', text },
    ]).manifests[0].findParseErrors();
    assert.equal(
      [message, line],
      ['Invalid YAML: Duplicate key: a map may have each key only once', lineOf(text, '2')],
    );
  });

  test(`in ${name}, items are sorted and local ones dropped`, () => {
    const [local] = readAll(configText());
    const { output } = render(format(listOf([experiment(), local, namespace()])));
    assert.equal(
      objectsIn(output),
      objectsIn(render(toYaml(experiment(), local, namespace())).output),
    );
  });

  test(`in ${name}, a finding in or after the items has its line in the file`, () => {
    const items = [namespace(), experiment({ spec: { maxTrialCount: 0 } })];
    const list = format(listOf(items));
    const { line } = render(list).findings.find(({ code }) => code === 'trial-counts');
    assert.is(line, lineOf(list, 'maxTrialCount'));

    const functionConfig = configMap('c', { 'istio.mod': 'wrap' });
    const text = format({ kind: 'ResourceList', items, functionConfig });
    assert.is(hydrateResourceList(text).findings[0].line, lineOf(text, 'istio.mod'));
  });

  test(`in ${name}, an item that is no object is refused at its line`, () => {
    const text = format(listOf([namespace(), { kind: 'Odd' }]));
    const [{ code, line }] = render(text).findings;
    assert.equal([code, line], ['not-an-object', lineOf(text, 'Odd') - (name === 'JSON' ? 1 : 0)]);
  });

  test(`in ${name}, line endings may be mixed`, () => {
    const text = format(listOf([experiment(), namespace()]));
    const expected = objectsIn(render(text).output);
    for (const lines of [/^[^]*?trialSpec/, /trialSpec[^]*/]) {
      const mixed = text.replace(lines, (part) => part.replaceAll('\n', '\r\n'));
      assert.equal(objectsIn(render(mixed).output), expected);
    }
  });

  test(`in ${name}, an object that merely has items is no List`, () => {
    const text = format({ apiVersion: 'a.example/v1', kind: 'Basket', items: [experiment()] });
    assert.is(render(text).output, text);
  });
}

test('a block scalar at the end of an item keeps its blank lines when the item moves', () => {
  const item = (kind) => `- apiVersion: v1\n  kind: ${kind}\n  metadata:\n    name: a\n`;
  const text = `kind: List\nitems:\n${item('Service')}${item('Namespace')}  note: |+\n    x\n\n`;
  assert.is(objectsIn(render(text).output)[0].note, 'x\n\n');
});

test('a List that cannot be cut is sorted too, unless an alias ties an item to its place', () => {
  const item = (kind, name = 'a') => `{apiVersion: v1, kind: ${kind}, metadata: {name: ${name}}}`;
  const kindsAfter = (...items) =>
    objectsIn(render(`{kind: List, items: [${items.join(', ')}]}\n`).output).map(
      ({ kind }) => kind,
    );
  assert.equal(
    kindsAfter(...['Pod', 'Secret', 'Namespace', 'Job', 'Secret'].map((kind) => item(kind))),
    ['Namespace', 'Secret', 'Secret', 'Pod', 'Job'],
  );
  assert.equal(kindsAfter(item('Pod', '&n a'), item('Namespace', '*n ')), ['Pod', 'Namespace']);
});

test('results follow a last item that has no final newline', () => {
  const items = [experiment({ spec: { maxTrialCount: 0 } })];
  const [list] = readAll(
    hydrateResourceList(toYaml({ kind: 'ResourceList', items }).trimEnd()).output,
  );
  assert.equal(Object.keys(list), ['kind', 'items', 'results']);
});

test('results are laid out alike before and after an edit replaces an alias that crossed the edge of an item', () => {
  const input = `kind: ResourceList
items:
- &all
${toYaml(experiment()).replace(/^(?=.)/gm, '  ')}functionConfig:
    <<: *all
    apiVersion: katib-hydrate.dev/v1beta1
    kind: KatibHydrate
    metadata: {name: hydrate}
    spec: {}
`;
  const { ok, output } = hydrateResourceList(input);
  assert.ok(ok);
  assert.fixture(hydrateResourceList(output).output, output);
});

test.run();
