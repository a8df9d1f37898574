/** Generated values of any shape. */
import fc from 'fast-check';
import { awkwardText } from '../../fn/testing/manifests';

export const key = fc.constantFrom('a', 'b', 'c', 'on', 'a/b~', 'two words');
export const { value, map } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(null, true, 7, 'word'),
    awkwardText,
    fc.array(tie('value'), { maxLength: 3 }),
    tie('map'),
    tie('map'),
  ),
  map: fc.dictionary(key, tie('value'), { maxKeys: 3, noNullPrototype: true }),
}));
