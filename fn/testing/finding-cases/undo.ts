/** Findings about hydrated text. */
import { render, revert } from '../../index';
import { RECORD_ANNOTATION } from '../../undo/record';
import { experiment, namespace, hydrated, podOf, run } from '../builders';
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
const ownImage = (stored) => (podOf(stored).spec.initContainers[0].image = 'mine:1');
const OWN_IMAGE = { collector: { images: { StdOut: 'mine:1' } } };
const withoutRecord = (stored) => delete stored.metadata.annotations;
const withRecord = (record) => (stored) =>
  (stored.metadata.annotations[RECORD_ANNOTATION] = record);

/** Under --force, to say what is dropped is no new trouble. */
const quietly = (input) => () => input().filter(({ code }) => code !== 'generated-text-dropped');

const marked = () => run([experiment()], { undoRecord: false }).output;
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
    // To the release that wrote it, a later record is what this one's is to this one.
    [edited(withRecord('{"version":99}')), UNTOUCHED, 'upgrade'],
    [edited(withRecord('{')), quietly(forced(withRecord('{'))), 'render --force'],
  ],
  'no-undo-record': remedies(() => revert(marked()).findings, {
    'Use the source': () => revert(LIVE).findings,
    'revert --force': quietly(() => revert(marked(), { force: true }).findings),
  }),
  'generated-text-dropped': [[forced(ownImage), edited(ownImage, OWN_IMAGE, { force: true })]],
  'config-missing': [[() => render(meshed()).findings, () => run(meshed(), MESHED).findings]],
};
