/**
 * Recognises the text that hydration generated in a kept Experiment's pod.
 *
 * Text is the only evidence of what such a pod does. The undo record holds hashes and not the plan,
 * the config of that time is gone, and a field cannot be added to a manifest that is already stored.
 * So every test of generated text that the reading of a kept pod needs is in this file.
 *
 * | Text                                        | What it shows                         | Written since |
 * | ------------------------------------------- | ------------------------------------- | ------------- |
 * | `sh -c SCRIPT katib_hydrate`                | A wrapper or a hydrated collector     | 0.1           |
 * | Istio's readiness path in the script        | The wrapper waits for the proxy       | 0.1           |
 * | `break` on the line after "gave up waiting" | It goes on if the proxy is not ready  | 0.1           |
 * | Istio's quit path in the script             | It quits the proxy                    | 0.1           |
 * | `-c "$*` or `-c "exec $*` in the script     | It joins the arguments for a shell    | 0.1           |
 * | A variable named `KATIB_HYDRATE_ARG_N`      | An argument was moved into a variable | 0.1           |
 *
 * The current release still writes all of these, and testdata/formats has samples from the earlier
 * ones. If a release changes such text, add a pattern here and keep the old one.
 */
import { QUIT_PATH, READY_PATH } from '../../istio/keys';
import { type Json, listAt, scalarText, valueAt } from '../../text/json';
import { WRAPPER_LAST_WORD, WRAPPER_LENGTH } from '../../undo/record';

const CONTINUES_WITHOUT_PROXY = /gave up waiting.*\n\s*break/;
const JOINS_ARGUMENTS = /-c "(?:exec )?\$\*/;
const ARGUMENT_VARIABLE_PREFIX = 'KATIB_HYDRATE_ARG_';

/** What the text of a wrapped container shows. */
export interface RecognisedWrapper {
  image: string;
  /** The words after the wrapper, with each argument that was moved into a variable put back. */
  command: string[];
  waitsForProxy: boolean;
  continuesWithoutProxy: boolean;
  quitsProxy: boolean;
  joinsArguments: boolean;
  /** Some arguments were moved into variables, so that Katib's shell does not change them. */
  protectsArguments: boolean;
}

/** Whether a container runs a generated script, as a wrapped trainer and a hydrated collector do. */
export function hasGeneratedScript(container: Json): boolean {
  return valueAt(container, 'command', WRAPPER_LENGTH - 1) === WRAPPER_LAST_WORD;
}

/** Returns undefined if none of these regular containers has a wrapper. */
export function recogniseWrapper(containers: readonly Json[]): RecognisedWrapper | undefined {
  const container = containers.find(hasGeneratedScript);
  if (container === undefined) return undefined;
  const script = scalarText(valueAt(container, 'command', 2));
  const words = listAt(container, 'command').slice(WRAPPER_LENGTH).map(scalarText);
  const argumentVariables = listAt(container, 'env').filter((variable) =>
    nameOf(variable).startsWith(ARGUMENT_VARIABLE_PREFIX),
  );
  return {
    image: scalarText(valueAt(container, 'image')),
    command: words.map((word) => originalArgument(word, argumentVariables)),
    waitsForProxy: script.includes(READY_PATH),
    continuesWithoutProxy: CONTINUES_WITHOUT_PROXY.test(script),
    quitsProxy: script.includes(QUIT_PATH),
    joinsArguments: JOINS_ARGUMENTS.test(script),
    protectsArguments: argumentVariables.length > 0,
  };
}

/** An argument that was moved into a variable leaves the word `"$NAME"` in its place. */
function originalArgument(word: string, argumentVariables: readonly Json[]): string {
  const variable = argumentVariables.find((candidate) => word === `"$${nameOf(candidate)}"`);
  return variable ? scalarText(valueAt(variable, 'value')) : word;
}

function nameOf(variable: Json): string {
  return scalarText(valueAt(variable, 'name'));
}
