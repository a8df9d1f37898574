/** The setting `admissionPolicy` on each delivery route, with its real tools and the files of its example. */
import { deepStrictEqual } from 'node:assert';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { policy } from '../../fn/index';
import { experiment, namespace } from '../../fn/testing/builders';
import { outputOf } from '../../fn/testing/cli';
import { folderWith } from '../../fn/testing/folders';
import { objectsIn, readAll, toYaml } from '../../fn/testing/second-reader';
import { suite } from '../../fn/testing/suite';
import { EXAMPLES, installedEnvironment } from '../examples';

const test = suite('the admission policy, route by route');

const example = (path) => readFileSync(join(EXAMPLES, path), 'utf8');
const filesOf = (folder) => `find ${folder} -name '*.yaml' -exec sh -c 'echo ---; cat "$0"' {} \\;`;
const SWEEP = toYaml(experiment({ spec: { earlyStopping: { algorithmName: 'medianstop' } } }));

/** Each command prints what would be applied. None has a lock. */
const ROUTES = {
  kpt: [
    { Kptfile: example('kpt/Kptfile.example') },
    `kpt fn render --allow-exec src >&2; ${filesOf('src')}`,
  ],
  kustomize: [
    { 'kustomization.yaml': 'resources: [team.yaml, sweep.yaml]\ntransformers: [hydrate.yaml]\n' },
    'kustomize build --enable-alpha-plugins --enable-exec src | katib-hydrate render',
  ],
  Helm: [
    {
      'Chart.yaml': example('helm/chart/Chart.yaml'),
      'templates/all.yaml': '{{ .Files.Get "team.yaml" }}\n---\n{{ .Files.Get "sweep.yaml" }}\n',
    },
    `helm3 template r src --post-renderer ${EXAMPLES}/helm/plugin/post-render --post-renderer-args=--config=src/hydrate.yaml`,
  ],
  'Argo CD': [
    { '../generate': readAll(example('argocd/plugin.yaml'))[0].spec.generate.args[0] },
    'cd src; sh -eu ../generate',
  ],
  'Config Sync': [{}, `katib-hydrate render src -o out --layout config-sync; ${filesOf('out')}`],
  Flux: [{}, `katib-hydrate render src -o out; ${filesOf('out')}`],
};

function configWith(spec) {
  const [config] = readAll(example('kustomize/hydrate.yaml'));
  return toYaml({ ...config, spec });
}

const policyIn = (text) =>
  objectsIn(text)
    .filter((object) => object?.kind.startsWith('MutatingAdmissionPolicy'))
    .map(({ apiVersion, kind, metadata, spec }) => ({
      apiVersion,
      kind,
      name: metadata.name,
      spec,
    }))
    .sort((left, right) => left.kind.length - right.kind.length);

for (const [route, [files, command]] of Object.entries(ROUTES))
  test(`${route} adds the printed objects once, follows the config, and takes them out on revert`, () => {
    const sources = { ...files, 'team.yaml': toYaml(namespace()), 'sweep.yaml': SWEEP };
    const cwd = folderWith(
      Object.fromEntries(Object.entries(sources).map(([name, text]) => [join('src', name), text])),
    );
    const deliver = (spec) => {
      writeFileSync(join(cwd, 'src', 'hydrate.yaml'), configWith(spec));
      return outputOf('bash', ['-eo', 'pipefail', '-c', command], {
        cwd,
        env: installedEnvironment(),
      });
    };
    for (const spec of [
      { admissionPolicy: 'v1' },
      { admissionPolicy: 'v1' },
      { admissionPolicy: 'v1beta1', collector: { reportTimeoutSeconds: 90 } },
    ]) {
      const output = deliver(spec);
      deepStrictEqual(policyIn(output), policyIn(policy({ config: configWith(spec) }).output));
      const sweep = objectsIn(output).find((object) => object?.kind === 'Experiment');
      deepStrictEqual(sweep.spec, readAll(SWEEP)[0].spec);
    }
    if (route !== 'Config Sync')
      assert.equal(policyIn(deliver({ admissionPolicy: 'v1', revert: true })), []);
  });

test.run();
