import { hasErrors } from '../findings/finding';
import { previewOnStream } from '../pipeline';
import { INPUT_FLAGS, parseArguments } from './arguments';
import { conclude, inputsOf, optionsOf, print } from './commands';

export function preview(words: string[]): number {
  const args = parseArguments('preview', words, [...INPUT_FLAGS, 'keep', 'param']);
  const { inputs, leftOut } = inputsOf(args);
  if (hasErrors(leftOut)) return conclude(leftOut);
  const { output, findings } = previewOnStream(
    inputs,
    { ...optionsOf(args), ofSearch: leftOut },
    args.params,
  );
  const status = conclude(findings);
  print(output);
  return status;
}
