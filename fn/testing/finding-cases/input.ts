import { experiment, namespace } from '../builders';
import { annotated, container } from './parts';

export const INPUT_CASES = {
  'invalid-annotation': [
    [
      [annotated({ 'katib-hydrate.dev/itsio': 'wrap' })],
      [annotated({ 'katib-hydrate.dev/istio': 'wrap' })],
    ],
    [
      [annotated({ 'katib-hydrate.dev/skipp': 'true' })],
      [annotated({ 'katib-hydrate.dev/skip': 'true' })],
    ],
  ],
  'wrong-shape': [
    [container({ command: 'python train.py' }), container({ command: ['python train.py'] })],
    [container({ args: [3] }), container({ args: ['3'] })],
    [container({ volumeMounts: {} }), container({ volumeMounts: null })],
    [[experiment({ pod: { containers: [] } })], [experiment()]],
    [
      [experiment(), namespace('team', ['a'])],
      [experiment(), namespace('team', {})],
    ],
  ],
};
