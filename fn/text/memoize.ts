const CAPACITY = 1000;

/** Caches a function's recent results. That pays because generated text repeats from one trial template to the next. */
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

/**
 * Like `memoize`, for a function whose argument is plain data and is compared by value. Equal
 * arguments then give the very same string, so later caches can look a long script up without
 * comparing its characters.
 */
export function memoizeByValue<T, Data>(compute: (data: Data) => T): (data: Data) => T {
  const cellFor = memoize((): { result?: T } => ({}));
  return (data) => {
    const cell = cellFor(JSON.stringify(data));
    cell.result ??= compute(data);
    return cell.result;
  };
}
