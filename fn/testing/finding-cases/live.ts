/** Findings about hydrated text and live Experiments. */
import { render, revert } from '../../index';
import { RECORD_ANNOTATION } from '../../undo/record';
import { configText, experiment, hydrated, podOf, run } from '../builders';
import { toYaml } from '../second-reader';
import { remedies } from './parts';

const rendered =
  (objects, spec = {}, options = {}) =>
  () =>
    render(toYaml(...objects), { config: configText(spec), ...options }).findings;

/** The findings on a hydrated Experiment, after an edit by hand. */
const edited =
  (edit, ...rest) =>
  () => {
    const [stored] = hydrated([experiment()]);
    edit(stored);
    return rendered([stored], ...rest)();
  };
const forced = (edit) => edited(edit, {}, { force: true });
const UNTOUCHED = edited(() => undefined);
const ownImage = (stored) => (podOf(stored).spec.initContainers[0].image = 'mine');
const OWN_IMAGE = { collector: { images: { StdOut: 'mine' } } };
const withoutRecord = (stored) => delete stored.metadata.annotations;
const withRecord = (record) => (stored) =>
  (stored.metadata.annotations[RECORD_ANNOTATION] = record);

/** Under --force, to say what is dropped is no new trouble. */
const quietly = (input) => () => input().filter(({ code }) => code !== 'generated-text-dropped');

const marked = () => run([experiment()], { undoRecord: false }).output;
const wrapped = () => run([experiment()], { istio: { mode: 'wrap' } }).output;

const LIVE = toYaml(experiment());
const RENAMED = experiment({ metadata: { name: 'tune-2' } });
const FAILED = toYaml({
  ...experiment(),
  status: { conditions: [{ type: 'Failed', status: 'True' }] },
});
const MORE = { spec: { maxTrialCount: 9 } };
const NOWHERE = experiment({ metadata: { namespace: undefined } });
const TWINS = toYaml(experiment(), experiment({ metadata: { namespace: 'other' } }));

export const LIVE_CASES = {
  'generated-text-edited': remedies(edited(ownImage), {
    'render --force': quietly(forced(ownImage)),
    'change the config': edited(ownImage, OWN_IMAGE),
  }),
  'generated-text-unrecorded': remedies(edited(withoutRecord), {
    'render --force': quietly(forced(withoutRecord)),
    'restore the': UNTOUCHED,
  }),
  'unreadable-record': [
    [edited(withRecord('{')), UNTOUCHED, 'Restore the'],
    // To the release that wrote it, a later record is what this one's is to this one.
    [edited(withRecord('{"version":99}')), UNTOUCHED, 'upgrade'],
    [edited(withRecord('{')), quietly(forced(withRecord('{'))), 'render --force'],
  ],
  'no-undo-record': remedies(() => revert(marked()).findings, {
    'Use the source': () => revert(LIVE).findings,
    'revert --force': quietly(() => revert(marked(), { force: true }).findings),
  }),
  'generated-text-dropped': [[forced(ownImage), edited(ownImage, OWN_IMAGE, { force: true })]],
  'config-missing': [
    [() => render(wrapped()).findings, () => run(wrapped(), { istio: { mode: 'wrap' } }).findings],
  ],
  'live-experiment-changed': remedies(rendered([experiment()], {}, { against: LIVE }), {
    '--keep': rendered([experiment()], {}, { against: LIVE, keep: LIVE }),
    'a new name': rendered([RENAMED], {}, { against: LIVE }),
    'names.hashSuffix': rendered(
      [experiment()],
      { names: { hashSuffix: true } },
      { against: LIVE },
    ),
  }),
  'live-counts-refused': remedies(rendered([experiment(MORE)], {}, { keep: FAILED }), {
    'Put the counts back': rendered([experiment()], {}, { keep: FAILED }),
    'a new name': rendered(
      [{ ...experiment(MORE), metadata: RENAMED.metadata }],
      {},
      { keep: FAILED },
    ),
  }),
  'live-experiment-ambiguous': [
    [
      rendered([NOWHERE], {}, { keep: TWINS }),
      rendered([NOWHERE], {}, { keep: TWINS, namespace: 'team' }),
    ],
  ],
  'live-experiment-kept': [
    [rendered([experiment()], {}, { keep: LIVE }), rendered([RENAMED], {}, { keep: LIVE })],
  ],
};
