/** `preview` against the model of Katib that the cluster tests use, which shares no code with it. */
import * as assert from 'uvu/assert';
import { preview, render } from '../../fn/index';
import { filesIn } from '../../fn/testing/folders';
import { trialOf } from '../models/katib';
import { mutatePod } from '../models/webhook';
import { corpusPath } from '../../fn/testing/paths';
import { readAll } from '../../fn/testing/second-reader';
import { suite } from '../../fn/testing/suite';

const test = suite('previews of the corpus');

const jobs = Object.entries(filesIn(corpusPath('katib-examples'))).filter(([, text]) =>
  /^ +kind: Job$/m.test(text),
);

test('most examples are Jobs', () => assert.ok(jobs.length > 20));

for (const [file, text] of jobs) {
  test(file, () => {
    for (const mode of ['native', 'container', 'webhook']) {
      const set = { 'collector.mode': mode };
      const [experiment] = readAll(render(text, { set }).output);
      const references = experiment.spec.trialTemplate.trialParameters.map(
        ({ reference }) => reference,
      );
      const params = Object.fromEntries(
        references.filter((name) => !name.includes('$')).map((name) => [name, '7']),
      );
      const trial = trialOf(experiment, {
        name: `${experiment.metadata.name}-preview`,
        assignments: params,
      });
      const [job] = readAll(preview(text, { set, params }).output);
      assert.equal(
        job.spec.template,
        mutatePod(trial.spec.runSpec.spec.template, trial, { experiment }),
      );
    }
  });
}

test.run();
