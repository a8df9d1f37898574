import fc from 'fast-check';

const SEED = Number(process.env.PROPERTY_SEED ?? 1);
const SCALE = Number(process.env.PROPERTY_SCALE ?? 1);

/** Checks a property, the same way on every run unless PROPERTY_SEED or PROPERTY_SCALE is set. */
export function holds(runs, arbitraries, predicate) {
  const property = fc.property(...arbitraries, (...values) => void predicate(...values));
  fc.assert(property, { seed: SEED, numRuns: runs * SCALE, includeErrorInReport: true });
}

/** The same, for a predicate that has to wait. */
export function holdsInTime(runs, arbitraries, predicate) {
  const property = fc.asyncProperty(...arbitraries, predicate);
  return fc.assert(property, { seed: SEED, numRuns: runs * SCALE, includeErrorInReport: true });
}
