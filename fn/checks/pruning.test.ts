import * as assert from 'uvu/assert';
import { render } from '../index';
import { experiment, namespace, NOTHING_LIVE } from '../testing/builders';
import { fromCluster } from '../testing/locks';
import { objectsIn, toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';

const test = suite('a running sweep that leaves the render');

const HASHED = { set: { 'names.hashSuffix': true }, keep: NOTHING_LIVE };
const sweep = (name, metadata = {}) => experiment({ metadata: { name, ...metadata } });
const hydrated = (...objects) => render(toYaml(...objects)).output;
const pruned = (objects, against, options = {}) =>
  render(toYaml(...objects), { against, ...options }).findings.filter(
    ({ code }) => code === 'running-sweep-pruned',
  );
const names = (findings) => findings.map(({ object }) => object.name);

test('under names.hashSuffix, a new image draws a warning that names both sweeps', () => {
  const live = render(toYaml(experiment()), HASHED).output;
  const bumped = experiment({ container: { image: 'trainer:2' } });
  const [{ severity, object, message }] = pruned([bumped], fromCluster(live), HASHED);
  assert.equal([severity, object.name], ['warning', objectsIn(live)[0].metadata.name]);
  assert.match(message, objectsIn(render(toYaml(bumped), HASHED).output)[0].metadata.name);
  for (const against of [fromCluster(live, 'Succeeded'), fromCluster(live, 'Failed'), live])
    assert.equal(pruned([bumped], against, HASHED), []);
});

test('so does a sweep whose file is removed, even the last one', () => {
  const against = fromCluster(hydrated(sweep('stays'), sweep('goes')));
  assert.equal(names(pruned([sweep('stays')], against)), ['goes']);
  assert.equal(names(pruned([namespace()], against)), ['stays', 'goes']);
});

test("but not another namespace's, another application's, an SDK's or one that is spared", () => {
  const ofApp = (name, app) =>
    sweep(name, {
      annotations: { 'argocd.argoproj.io/tracking-id': `${app}:kubeflow.org/${name}` },
    });
  const spared = ofApp('spared', 'ours');
  spared.metadata.annotations['argocd.argoproj.io/sync-options'] = 'Validate=false, Prune=false';
  const ofSdk = ofApp('sdk', 'ours');
  const live = hydrated(
    ofApp('stays', 'ours'),
    ofApp('goes', 'ours'),
    ofApp('theirs', 'other'),
    { ...ofSdk, metadata: { ...ofSdk.metadata, name: 'far', namespace: 'other' } },
    spared,
  );
  const against = fromCluster(`${live}---\n${toYaml(ofSdk)}`);
  assert.equal(names(pruned([sweep('stays')], against)), ['goes']);
});

test.run();
