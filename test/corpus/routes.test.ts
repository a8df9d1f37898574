/** Law 9 on each delivery route, with its real tools and the files of its example. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deepStrictEqual } from 'node:assert';
import * as assert from 'uvu/assert';
import { experiment, namespace, NOTHING_LIVE, podOf } from '../../fn/testing/builders';
import { outputOf } from '../../fn/testing/cli';
import { EXAMPLES, installedEnvironment } from '../examples';
import { filesIn, folderWith } from '../../fn/testing/folders';
import { sweepsIn } from '../../fn/testing/laws';
import { corpusPath } from '../../fn/testing/paths';
import { objectsIn, readAll, toYaml } from '../../fn/testing/second-reader';
import { suite } from '../../fn/testing/suite';

const test = suite('the memory, route by route');

const example = (path) => readFileSync(join(EXAMPLES, path), 'utf8');
const EMPTY_LOCK = example('kustomize/lock.yaml');
const SWEEPS = Object.values(filesIn(corpusPath('katib-examples'))).join('\n---\n');
/** What it takes for Katib to watch the examples' kinds. */
const KATIB = toYaml(
  ...objectsIn(readFileSync(corpusPath('katib-install.yaml'), 'utf8')).filter(
    ({ kind, metadata }) =>
      /^(?:ConfigMap katib-config|(?:ClusterRole|Deployment) katib-controller)$/.test(
        `${kind} ${metadata.name}`,
      ),
  ),
);
const ADDED = toYaml(experiment({ metadata: { name: 'added', namespace: 'argo' } }));

const BUILD = 'kustomize build --enable-alpha-plugins --enable-exec src';
const HELM = `helm3 template r src --post-renderer ${EXAMPLES}/helm/plugin/post-render \\
  --post-renderer-args=--config=src/hydrate.yaml --post-renderer-args=--keep=src/lock.yaml`;
const filesOf = (folder) => `find ${folder} -name '*.yaml' -exec sh -c 'echo ---; cat "$0"' {} \\;`;
const locking = (build) => `${build} | katib-hydrate lock -o src/lock.yaml; ${build}`;

/** Each command prints what would be applied. */
const ROUTES = {
  'a pipe': {
    files: { '../live.yaml': NOTHING_LIVE },
    command: 'katib-hydrate render src --keep live.yaml >new; mv new live.yaml; cat live.yaml',
  },
  kpt: {
    files: { Kptfile: example('kpt/Kptfile.example') },
    command: `kpt fn render --allow-exec src; ${filesOf('src')}`,
  },
  kustomize: {
    files: {
      'lock.yaml': EMPTY_LOCK,
      'kustomization.yaml':
        'resources: [sweeps.yaml, platform.yaml, added.yaml, lock.yaml]\ntransformers: [hydrate.yaml]\n',
    },
    command: locking(BUILD),
  },
  Helm: {
    files: {
      'lock.yaml': EMPTY_LOCK,
      'Chart.yaml': example('helm/chart/Chart.yaml'),
      'templates/all.yaml': ['sweeps', 'platform', 'added']
        .map((name) => `{{ .Files.Get "${name}.yaml" }}\n`)
        .join('---\n'),
    },
    command: locking(HELM),
  },
  'Argo CD': {
    files: {
      'lock.yaml': EMPTY_LOCK,
      '../generate': readAll(example('argocd/plugin.yaml'))[0].spec.generate.args[0],
    },
    command: locking('(cd src; sh -eu ../generate)'),
  },
  'Config Sync': {
    command: `katib-hydrate render src -o out --layout config-sync --keep out; ${filesOf('out')}`,
  },
  Flux: { command: `katib-hydrate render src -o out; ${filesOf('out')}` },
};

function configWith(spec) {
  const [config] = readAll(example('kustomize/hydrate.yaml'));
  return toYaml({ ...config, spec });
}

for (const [route, { files = {}, command }] of Object.entries(ROUTES))
  test(`${route}: a new config and collector image reach only the Experiment that is added`, () => {
    const sources = {
      ...files,
      'sweeps.yaml': SWEEPS,
      'platform.yaml': `${toYaml(namespace('kubeflow'), namespace('argo'))}---\n${KATIB}`,
      'added.yaml': toYaml(namespace('spare')),
      'hydrate.yaml': configWith({}),
    };
    const cwd = folderWith(
      Object.fromEntries(Object.entries(sources).map(([name, text]) => [join('src', name), text])),
    );
    const deliver = () =>
      outputOf('bash', ['-eo', 'pipefail', '-c', command], { cwd, env: installedEnvironment() });
    const before = sweepsIn(deliver());
    assert.is(before.length, 33);

    const write = (name, text) => writeFileSync(join(cwd, 'src', name), text);
    const platform = readFileSync(join(cwd, 'src', 'platform.yaml'), 'utf8');
    write('platform.yaml', platform.replaceAll('collector:v0.19.0', 'collector:v0.20.0'));
    write(
      'hydrate.yaml',
      configWith({ istio: { overrideOptOut: true }, collector: { registry: 'mirror.example' } }),
    );
    write('added.yaml', ADDED);
    const after = sweepsIn(deliver());

    const added = after.find(({ name }) => name === 'added');
    deepStrictEqual(
      after.filter((sweep) => sweep !== added),
      before,
    );
    assert.is(
      podOf(added).spec.initContainers[0].image,
      'mirror.example/kubeflow/katib/file-metrics-collector:v0.20.0',
    );
  });

test.run();
