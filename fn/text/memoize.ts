const CAPACITY = 1000;

/** Remembers recent results. Generated text repeats from one trial template to the next. */
export function memoize<T>(compute: (text: string) => T): (text: string) => T {
  const results = new Map<string, T>();
  return (text) => {
    const known = results.get(text);
    if (known !== undefined) return known;
    if (results.size >= CAPACITY) results.clear();
    const result = compute(text);
    results.set(text, result);
    return result;
  };
}
