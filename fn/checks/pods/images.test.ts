import * as assert from 'uvu/assert';
import { experiment, run } from '../../testing/builders';
import { cli } from '../../testing/cli';
import { collector, WEBHOOK, WRAP } from '../../testing/finding-cases/parts';
import { toYaml } from '../../testing/second-reader';
import { suite } from '../../testing/suite';

const test = suite("a trial's images");

const of = (image, parts = {}) => experiment({ container: { image }, ...parts });
const severities = (code, objects, config = {}) =>
  run(objects, config).findings.flatMap((found) => (found.code === code ? found.severity : []));

test('a public collector beside trainers from a registry of their own is mentioned once', () => {
  const said = (objects, config = {}) => severities('collector-image-public', objects, config);
  const sweeps = ['a', 'b'].map((name) => of('mirror.example:5000/fit', { metadata: { name } }));
  assert.equal(said(sweeps), ['info']);
  assert.equal(said([of('localhost/fit')]), ['info']);
  assert.equal(said(sweeps, WEBHOOK), []);
  for (const image of ['fit:1.4', 'team/fit', 'docker.io/team/fit', 'ghcr.io/team/fit'])
    assert.equal(said([of(image)]), [], image);
});

test('render shows that, with the fix', () => {
  const { status, stderr } = cli(['render', '-'], { input: toYaml(of('mirror.example/fit')) });
  assert.is(status, 0);
  assert.match(stderr, /\[collector-image-public\]\n.*\n {2}fix: .*collector\.registry/);
});

test('an image whose name says that it has no shell fails a check, whoever wraps its command', () => {
  const said = (source, config = {}) => severities('image-needs-shell', [source], config);
  const pushes = { spec: collector('Push') };
  for (const image of ['gcr.io/distroless/cc', 'fit:1-distroless', 'runtime:9.0-noble-chiseled']) {
    assert.equal(said(of(image)), ['warning']);
    assert.equal(said(of(image), { ...WEBHOOK, istio: { mode: 'disabled' } }), ['warning']);
    assert.equal(said(of(image), { admissionPolicy: 'v1' }), ['warning']);
    assert.equal(said(of(image, pushes), WRAP), ['warning']);
    assert.equal(said(of(image, pushes)), []);
  }
  assert.equal(said(of('gcr.io/distroless/cc:debug-nonroot')), []);
  assert.equal(said(of('fit:1', pushes), WRAP), ['info']);
});

test.run();
