const CAPACITY = 1000;

/** Remembers recent results. Generated text repeats from one trial template to the next. */
export function memoize<T, Key = string>(compute: (key: Key) => T): (key: Key) => T {
  const results = new Map<Key, T>();
  return (key) => {
    const known = results.get(key);
    if (known !== undefined) return known;
    if (results.size >= CAPACITY) results.clear();
    const result = compute(key);
    results.set(key, result);
    return result;
  };
}

/** The same for a function of plain data. One script is then one string, which later look-ups need not read. */
export function memoizeByValue<T, Data>(compute: (data: Data) => T): (data: Data) => T {
  const cells = memoize((): { result?: T } => ({}));
  return (data) => (cells(JSON.stringify(data)).result ??= compute(data));
}
