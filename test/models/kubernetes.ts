/** A model of how the kubelet turns a container spec into a process. */

/** `$$` becomes `$`, and `$(NAME)` its value. An unknown reference stays, with any `$$` inside it. */
export function expand(text, env = {}) {
  return text.replace(/\$\$|\$\(([^)]*)\)/g, (match, name) => {
    if (name === undefined) return '$';
    return Object.hasOwn(env, name) ? env[name] : match;
  });
}

function fieldOf(metadata, fieldPath) {
  const [, field, key] = /^metadata\.(\w+)(?:\['(.*)'\])?$/.exec(fieldPath) ?? [];
  return (key === undefined ? metadata[field] : metadata[field]?.[key]) ?? '';
}

/**
 * The arguments and environment of a container's first process. `metadata` is the pod's, for
 * variables from the downward API; `image` is `{entrypoint, cmd}`.
 */
export function startedAs(container, { metadata = {}, image = { entrypoint: [], cmd: [] } } = {}) {
  const env = {};
  for (const { name, value = '', valueFrom } of container.env ?? []) {
    // A value sees only the variables before it, and what it takes from them is not expanded again.
    env[name] = valueFrom ? fieldOf(metadata, valueFrom.fieldRef?.fieldPath) : expand(value, env);
  }
  const [command, args] = [container.command, container.args].map((words) =>
    (words ?? []).map((word) => expand(word, env)),
  );
  if (command.length > 0) return { argv: [...command, ...args], env };
  const { entrypoint = [], cmd = [] } = image;
  return { argv: [...entrypoint, ...(args.length > 0 ? args : cmd)], env };
}
