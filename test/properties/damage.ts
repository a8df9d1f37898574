/** Small random harm to a text. */
import fc from 'fast-check';

const SPACE = ['', ' ', '  ', '\t', '\n', '\n ', '\n    ', '\r', '\u00a0', '\n---\n', '\n...\n'];
const MARKS = [...'"\':#{}[],|>!%\\\0', ': ', '- ', '? ', ' # ', '\n#', '|-', ' //'];
const ANCHORS = ['&a ', '*a', ' &a', ' *a ', '<<: ', '<<'];
const WORDS = ['7', 'null', '017', '0x1', '.5', '-.inf', '1e3', 'On', '~'];

export const damage = fc.record({
  // Unbiased, or most harm would be done to the first line.
  at: fc.noBias(fc.nat()),
  cut: fc.nat(3),
  put: fc.constantFrom(...SPACE, ...MARKS, ...ANCHORS, ...WORDS),
});

export function damaged(whole, damages) {
  return damages.reduce((text, { at, cut, put }) => {
    const offset = at % (text.length || 1);
    return text.slice(0, offset) + put + text.slice(offset + cut);
  }, whole);
}
