/** Files whose changes lie at the edges of their documents. Each is in the order of a render. */
import { experiment, namespace } from './builders';
import { toYaml } from './second-reader';

const sweepIn = (name) => experiment({ metadata: { namespace: name } });
const stream = (...names) => toYaml(...names.map((name) => namespace(name)), ...names.map(sweepIn));

export const DIFFED_FILES = {
  'neighbours.yaml': stream('a', 'b'),
  'folder/with space.yaml': `# top\n---\n${stream('c')}---\n# bottom\n`,
  'no-final-newline.yaml': stream('d').trimEnd(),
  'windows.yaml': `\ufeff${stream('e').replaceAll('\n', '\r\n')}`,
  'one-line.json': JSON.stringify(sweepIn('f')),
};
