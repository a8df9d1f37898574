import { suite } from '../../fn/testing/suite';
import { standIn } from './katib';
import { tellStory } from './story';
import { compareVerdicts } from './updates';

const test = suite('live Experiments, under a stand-in of Katib');

for (const keeps of ['cluster', 'last render']) {
  for (const undoRecord of [true, false]) {
    test(`the whole story, keeping the ${keeps}'s, with undoRecord ${undoRecord}`, () =>
      tellStory(standIn(), { keeps, undoRecord }));
  }
}

test("--against gives Katib's verdicts", () => compareVerdicts(standIn()));

test.run();
