import * as assert from 'uvu/assert';
import { hydrateResourceList } from '../index';
import { experiment, namespace } from '../testing/builders';
import { commentsIn, readAll, toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';

const test = suite('items as orchestrators send them');

const INTERNAL = {
  'config.kubernetes.io/path': 'a.yaml',
  'internal.config.kubernetes.io/id': '1',
  'config.k8s.io/id': '1',
};
const item = (text) => `- ${text.replace(/\n(?=.)/g, '\n  ')}`;
const listOf = (...items) => `kind: ResourceList\nitems:\n${items.join('')}`;
const outputFor = (...items) => {
  const { ok, output, findings } = hydrateResourceList(listOf(...items));
  assert.ok(ok, JSON.stringify(findings));
  return output;
};

test("the orchestrator's annotations stay out of the copy that an alias becomes", () => {
  const metadata = { annotations: { owner: 'vision', ...INTERNAL } };
  const source = toYaml(experiment({ metadata, podMetadata: { annotations: 'ALIAS' } }));
  for (const alias of ['*notes', '{<<: *notes}']) {
    const text = source.replace('annotations:\n', 'annotations: &notes\n').replace('ALIAS', alias);
    const [{ metadata: own, spec }] = readAll(outputFor(item(text)))[0].items;
    const { annotations } = spec.trialTemplate.trialSpec.spec.template.metadata;
    assert.equal(
      [annotations.owner, Object.keys(annotations).filter((key) => key in INTERNAL)],
      ['vision', []],
    );
    assert.ok(Object.keys(INTERNAL).every((key) => key in own.annotations));
  }
});

test("a document's foot comment is left out only for an orchestrator that puts it back", () => {
  const withFoot = (annotations, more = '') =>
    commentsIn(
      outputFor(item(`${toYaml(experiment({ metadata: { annotations } }))}${more}# end\n`)),
    );
  assert.equal(withFoot(INTERNAL), []);
  assert.equal(withFoot({ 'config.kubernetes.io/path': 'a.yaml' }), ['# end']);
  assert.equal(withFoot(INTERNAL, 'list:\n- a\n'), ['# end']);
});

test("a field's foot comment stays with that field, above a blank line", () => {
  const source = toYaml(
    experiment({ metadata: { annotations: INTERNAL }, pod: { hostname: 'a' } }),
  );
  const output = outputFor(item(source.replace(/( +)hostname: a\n/, '$&$1# end\n')));
  assert.match(output, /hostname: a\n +# end\n\n +\w/);
  assert.fixture(hydrateResourceList(output).output, output);
});

test('sorting puts no comment or blank line into the block scalar of another item', () => {
  const service = item('apiVersion: v1\nkind: Service\nmetadata:\n  name: s\n');
  for (const [above, header] of [
    ['        # note\n', '|'],
    ['\n# note\n', '|+'],
    ['          \n', '|'],
  ]) {
    const last = item(`${toYaml(namespace())}spec:\n  note: ${header}\n    x\n`);
    const output = outputFor(above + service, last);
    const [first, second] = readAll(output)[0].items;
    assert.equal(
      [first.spec.note, second.kind, commentsIn(output)],
      ['x\n', 'Service', commentsIn(above)],
    );
    assert.fixture(hydrateResourceList(output).output, output);
  }
});

test.run();
