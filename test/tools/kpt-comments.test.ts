import * as assert from 'uvu/assert';
import { experiment } from '../../fn/testing/builders';
import { outputOf } from '../../fn/testing/cli';
import { filesIn, folderWith } from '../../fn/testing/folders';
import { EXECUTABLE } from '../../fn/testing/paths';
import { commentsIn, toYaml } from '../../fn/testing/second-reader';
import { suite } from '../../fn/testing/suite';

const test = suite('what kpt writes back');

const source = (name, parts = {}) => toYaml(experiment({ metadata: { name }, ...parts }));

test('it has each comment once and none of its own annotations, however often it runs', () => {
  const files = {
    'document.yaml': `${source('a')}# of the document\n---\n${source('b')}\n# one\n# two\n`,
    'outer.yaml': `${source('c')}  # of the template\n`,
    'inner.yaml': source('d', { pod: { hostname: 'a' } }).replace(
      /( +)hostname: a\n/,
      '$&$1# of the host\n',
    ),
    'alias.yaml': source('e', { podMetadata: { annotations: 'ALIAS' } })
      .replace('  name: e\n', '$&  annotations: &notes\n    owner: vision\n')
      .replace('ALIAS', '*notes'),
  };
  const cwd = folderWith(files);
  for (let run = 0; run < 2; run++) outputOf('kpt', ['fn', 'eval', '--exec', EXECUTABLE], { cwd });
  for (const [name, text] of Object.entries(filesIn(cwd))) {
    assert.match(text, 'katib-hydrate.dev/applied');
    assert.equal(commentsIn(text), commentsIn(files[name]), name);
    assert.not.match(text, /config\.(?:kubernetes|k8s)\.io/, name);
  }
});

test.run();
