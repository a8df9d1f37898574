import * as assert from 'uvu/assert';
import { holds } from '../../../fn/testing/seeded';
import { suite } from '../../../fn/testing/suite';
import { Life, lives } from './life';
import { ROUTES } from './routes';

const test = suite("a team's life");

for (const memory of Object.keys(ROUTES)) {
  for (const hashSuffix of [false, true]) {
    test(`with ${memory} as its memory, and names.hashSuffix ${hashSuffix}`, () => {
      const played = [];
      holds(3, [lives], (story) => {
        const life = new Life(memory, hashSuffix);
        life.play(story);
        played.push(life.seen);
      });
      assert.ok(
        played.some(({ kept }) => kept > 0),
        'no sweep outlived its config',
      );
    });
  }
}

test.run();
