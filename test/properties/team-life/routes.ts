/**
 * How a team with each memory renders and commits. A repository has `files`, which are its sweeps by
 * their first names, its `config`, and what its memory keeps in Git: a `lock`, or an `output` folder.
 */
import { readConfigFile } from '../../../fn/config/load';
import { runOnStream } from '../../../fn/pipeline';
import { configText, namespace, NOTHING_LIVE } from '../../../fn/testing/builders';
import { lockOf } from '../../../fn/testing/locks';
import { objectsIn, toYaml } from '../../../fn/testing/second-reader';

const TEAM = toYaml(namespace('team', { 'istio-injection': 'enabled' }));

export const listing = (text) => [{ name: 'cluster', inputs: [{ name: 'cluster', text }] }];
const inputsOf = (files) => Object.entries(files).map(([name, text]) => ({ name, text }));

/** One run of the tool. `rendered` has the text of each Experiment, by the file that it came from. */
export function runTool({ files, config }, context, options = {}) {
  const { written, findings } = runOnStream(inputsOf({ namespace: TEAM, ...files }), {
    config: readConfigFile({ name: 'config', text: configText(config) }),
    ...options,
    context: [{ name: 'context', text: context }, ...(options.context ?? [])],
  });
  const sweeps = written.filter(({ manifest }) => manifest.origin.file !== 'namespace');
  return {
    ok: written.length > 0,
    rendered: Object.fromEntries(sweeps.map(({ manifest, text }) => [manifest.origin.file, text])),
    experiments: sweeps.flatMap(({ text }) => objectsIn(text)),
    problems: findings.filter(({ severity }) => severity !== 'info'),
  };
}

/** `options` gives a run its memory, and `store` is what the team commits of a render. */
export const ROUTES = {
  '--keep': {
    options: (_, cluster) => ({ keep: listing(cluster.listing()) }),
    store: () => ({}),
  },
  'a lock': {
    options: ({ lock }) => ({ context: [{ name: 'lock.yaml', text: lock }] }),
    store: ({ lock }, rendered) => ({
      lock: lockOf([TEAM, ...Object.values(rendered)].join('---\n'), { replaced: lock }),
    }),
  },
  'the input': {
    // Until a file is hydrated, names.hashSuffix needs to be told that nothing is live.
    options: () => ({ keep: listing(NOTHING_LIVE) }),
    store: (_, rendered) => ({ files: rendered }),
  },
  'the output folder': {
    options: ({ output }) => ({ output: inputsOf(output) }),
    store: (_, rendered) => ({ output: rendered }),
  },
};
