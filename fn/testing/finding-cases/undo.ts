/** Cases of the findings about objects that were hydrated before. */
import { render, revert } from '../../index';
import { RECORD_ANNOTATION } from '../../undo/record';
import { experiment, hydrated, namespace, podOf, run } from '../builders';
import { toYaml } from '../second-reader';
import { remedies, rendered } from './parts';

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
function ownImage(stored) {
  podOf(stored).spec.initContainers[0].image = 'mine:1';
}
const OWN_IMAGE = { collector: { images: { StdOut: 'mine:1' } } };
const withoutRecord = (stored) => delete stored.metadata.annotations;
const withRecord = (record) => (stored) => {
  stored.metadata.annotations[RECORD_ANNOTATION] = record;
};

/** Leaves out the warning that --force always gives, so that it does not count as a new problem. */
const quietly = (input) => () => input().filter(({ code }) => code !== 'generated-text-dropped');

const withoutUndoRecord = () => run([experiment()], { undoRecord: false }).output;
const MESHED = { namespaces: [{ name: 'team', istio: 'enabled' }] };
const meshed = () => run([namespace()], MESHED).output;

const LIVE = toYaml(experiment());

export const UNDO_CASES = {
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
    // After an upgrade, the record is of a format that the release can read, as an untouched one is here.
    [edited(withRecord('{"version":99}')), UNTOUCHED, 'upgrade'],
    [edited(withRecord('{')), quietly(forced(withRecord('{'))), 'render --force'],
  ],
  'no-undo-record': remedies(() => revert(withoutUndoRecord()).findings, {
    'Use the source': () => revert(LIVE).findings,
    'revert --force': quietly(() => revert(withoutUndoRecord(), { force: true }).findings),
  }),
  'generated-text-dropped': [[forced(ownImage), edited(ownImage, OWN_IMAGE, { force: true })]],
  'config-missing': [[() => render(meshed()).findings, () => run(meshed(), MESHED).findings]],
};
