import { CATALOGUE, type Code, CODES } from '../findings/catalogue';

export const HELP = `katib-hydrate makes Kubeflow Katib trials work in an Istio mesh, by rewriting manifests.

Usage:
  katib-hydrate                    Run as a KRM function: a ResourceList in, a ResourceList out
  katib-hydrate render [PATH...]   Print hydrated manifests, Namespaces first
  katib-hydrate check [PATH...]    Print the findings of a render; fail on a warning
  katib-hydrate preview [PATH...]  Print the job that Katib would create for each Experiment
  katib-hydrate revert [PATH...]   Print manifests without all that hydration added
  katib-hydrate policy             Print an admission policy that fixes every trial in a cluster
  katib-hydrate lock [PATH...]     Print a lock of the Experiments in a render, or kubectl get's
  katib-hydrate explain [CODE]     Say what a finding means, or list them all
  katib-hydrate CONFIG_FILE        Run as a legacy kustomize exec plugin

A PATH is a file, a folder, or - for stdin, which is the default.

Options of render, check, preview and revert:
  --config FILE      A KatibHydrate object. By default, the one in the input, if any
  --set KEY=VALUE    One setting on top of that, such as istio.mode=wrap. Can be repeated
  --exclude GLOB     Pass over the files and folders that match. Can be repeated
  --allow-empty      Accept input that has no objects
  --context PATH     Objects to read and not print, such as Katib's install. Can be repeated
  --namespace NAME   Where the objects that name no namespace will be. It is not written
  --keep PATH        What is live (kubectl get's, a render or a lock): it stays as it is

Options of render and revert:
  --force            Take generated text out even if it was edited, and say what was dropped
  --diff             Print what would change, in place of the manifests
  -o, --output DIR   Write one file per object. Only files of an earlier render are replaced
  --layout LAYOUT    With -o: flat (the default) or config-sync

Options of check:
  --format FORMAT    text (the default), json or github
  --against PATH     An earlier render, or kubectl get's: fail each update that Katib refuses

Options of preview:
  --param NAME=VALUE The value of a search parameter. Can be repeated

policy takes --config and --set.
With -o FILE, lock adds to the lock in that file. --context gives it the sources of marked
Experiments. With --allow-empty, no input gives an empty lock.

Other options:
  -h, --help         Print this
  --version          Print the version

Examples:
  katib-hydrate policy | kubectl apply -f -
  katib-hydrate render manifests/ | kubectl apply -f -
  kustomize build overlays/prod | katib-hydrate render --set istio.mode=wrap
  katib-hydrate render manifests/ -o hydrated --layout config-sync
  kubectl get experiments -A -o yaml | katib-hydrate render manifests/ --keep -
  kustomize build --enable-alpha-plugins --enable-exec . | katib-hydrate lock -o lock.yaml
  katib-hydrate check manifests/ --keep hydrated --format github
  katib-hydrate preview manifests/ | kubectl apply --dry-run=server -f -

Exit codes: 0 done; 1 bad input or an error (for check, also a warning); 2 bad usage.
`;

/** A finding's message with its blanks shown as `<name>`. */
export function messagePattern(code: Code): string {
  return CATALOGUE[code].message.replace(/\{(\w+)\}/g, '<$1>');
}

export function explanation(code: Code): string {
  const { severity, why, remedy } = CATALOGUE[code];
  return `${code} (${severity})\n\n${messagePattern(code)}\n\nWhy: ${why}\nFix: ${remedy}\n`;
}

export function codeList(): string {
  const width = Math.max(...CODES.map((code) => code.length));
  return CODES.map(
    (code) =>
      `${code.padEnd(width)}  ${CATALOGUE[code].severity.padEnd(7)}  ${messagePattern(code)}\n`,
  ).join('');
}
