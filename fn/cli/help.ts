/** The texts that `--help` and `explain` print. */
import {
  CATALOGUE,
  type Code,
  CODES,
  describeOtherSeverities,
  severitiesOf,
} from '../findings/catalogue';

export const HELP = `katib-hydrate makes Kubeflow Katib trials work in an Istio mesh, by rewriting manifests.

To "hydrate" an Experiment is to rewrite its trial template, so that its pods work in the mesh.

Usage:
  katib-hydrate policy             Print an admission policy that fixes the trials of a cluster.
  katib-hydrate render [PATH...]   Print the manifests hydrated, in the order to apply them.
  katib-hydrate check [PATH...]    Say what would still go wrong after hydrating, and how to fix it.
  katib-hydrate preview [PATH...]  Print the job that Katib would create for each Experiment.
  katib-hydrate revert [PATH...]   Print the manifests with all that hydration added taken out.
  katib-hydrate lock [PATH...]     Print a lock file, which stops later renders from changing the
                                   Experiments in the input. The input is the output of render,
                                   or of kubectl get.
  katib-hydrate explain [CODE]     Explain a warning, error or info by its code, or list them all.
  katib-hydrate                    Run as a KRM function for kpt or kustomize, which reads a
                                   ResourceList on stdin and prints one.
  katib-hydrate CONFIG_FILE        Run as a legacy kustomize exec plugin.

A PATH is a file, a folder, or - for stdin. Without a PATH, stdin is read.
An option that is shown with ... can be repeated.

Options of render, check, preview and revert:
  --config FILE         Read the config, a KatibHydrate object, from this file. By default, a
                        KatibHydrate object in the input is used.
  --set KEY=VALUE...    Override one setting of the config, such as istio.mode=wrap.
  --keep PATH...        Leave the Experiments that are already in the cluster as they are. PATH has
                        the output of kubectl get, an earlier render, or a lock file.
  --context PATH...     Read these objects too, such as Katib's install, but do not print them.
  --namespace NAME      Assume this namespace for objects that name none. It is not written to them.
  --exclude GLOB...     Skip the files and folders that match.
  --allow-empty         Accept input that has no objects.

Options of render and revert:
  --diff                Print a diff of each input file instead of the manifests.
  -o, --output DIR      Write one file for each object into this folder. Only files that an earlier
                        render wrote there are replaced or removed.
  --layout LAYOUT       Lay that folder out as flat (the default) or config-sync.
  --force               Take generated text out even if you have edited it, and say what was lost.

Options of check:
  --format FORMAT       Print the result as text (the default), json or github.
  --against PATH...     Fail on each change to a live Experiment that Katib would refuse. PATH has
                        the output of kubectl get, or an earlier render.

Options of preview:
  --param NAME=VALUE... Give a search parameter this value.

The policy command takes --config and --set.

The lock command takes three options. With -o FILE, it updates the lock in that file. With
--allow-empty, input that has no objects gives an empty lock. With --context PATH, it reads the
original manifests of Experiments that were hydrated with undoRecord: false.

Other options:
  -h, --help            Print this help.
  --version             Print the version.

Examples:
  katib-hydrate policy | kubectl apply -f -
  katib-hydrate render manifests/ | kubectl apply -f -
  kustomize build overlays/prod | katib-hydrate render --set istio.mode=wrap
  katib-hydrate render manifests/ -o hydrated --layout config-sync
  kubectl get experiments -A -o yaml | katib-hydrate render manifests/ --keep -
  kustomize build --enable-alpha-plugins --enable-exec . | katib-hydrate lock -o lock.yaml
  katib-hydrate check manifests/ --keep hydrated --format github
  katib-hydrate preview manifests/ | kubectl apply --dry-run=server -f -

The exit code is 0 on success, 1 for bad input or an error, and 2 for a mistake on the command
line. The check command also exits with 1 on a warning.
`;

/** Gives a finding's message with each placeholder shown as `<name>`. */
export function messagePattern(code: Code): string {
  return CATALOGUE[code].message.replace(/\{(\w+)\}/g, '<$1>');
}

export function explanation(code: Code): string {
  const { why, remedy } = CATALOGUE[code];
  const paragraphs = [
    `${code} (${severitiesOf(code).join(' or ')})`,
    messagePattern(code),
    `Why: ${why}\nFix: ${remedy}`,
    ...describeOtherSeverities(code),
  ];
  return `${paragraphs.join('\n\n')}\n`;
}

export function codeList(): string {
  const width = Math.max(...CODES.map((code) => code.length));
  return CODES.map(
    (code) =>
      `${code.padEnd(width)}  ${CATALOGUE[code].severity.padEnd(7)}  ${messagePattern(code)}\n`,
  ).join('');
}
