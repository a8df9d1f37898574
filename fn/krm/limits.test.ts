import * as assert from 'uvu/assert';
import { render } from '../index';
import { configMap, experiment, job, operatorJob } from '../testing/builders';
import { execute } from '../testing/cli';
import { EXECUTABLE } from '../testing/paths';
import { toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';
import { LIMITS } from '../text/limits';
import { readStream } from './stream';

const test = suite('limits on the input');

const table = (rows, name = 'big') =>
  `apiVersion: example.org/v1\nkind: Table\nmetadata:\n  name: ${name}\nspec:\n  rows: ${rows}\n`;
const numbers = (count) => `[${'1,'.repeat(count)}]`;
const checkWithHeapOf = (input, megabytes) =>
  execute(process.execPath, [`--max-old-space-size=${megabytes}`, EXECUTABLE, 'check'], { input });

/** Each list has nine aliases of the one before, as in a "billion laughs" document. */
const nestedAliases = Array.from({ length: 9 }, (_, at) => `&a${at + 1} [${`*a${at},`.repeat(9)}]`);

/** Inputs that exceed a limit on what is read, by the words that the error must have. */
const OVER_A_LIMIT = {
  'larger than 64 MiB': () => table('a'.repeat(LIMITS.inputBytes)),
  'lines, commas, dashes and brackets': () => table(numbers(LIMITS.separators)),
  'objects and templates': () => `${table(1)}---\n`.repeat(LIMITS.objects + 1),
  'one document is larger': () => table('a'.repeat(LIMITS.documentBytes)),
  tokens: () => table(numbers(LIMITS.documentTokens)),
  'aliases expand': () => table(`[&a0 [], ${nestedAliases.join(', ')}]`),
};
for (const [words, input] of Object.entries(OVER_A_LIMIT)) {
  test(`"${words}" is reported, even with a small heap`, () => {
    const { status, stdout } = checkWithHeapOf(input(), 256);
    assert.is(status, 1);
    assert.match(stdout, new RegExp(`^stdin.*${words}.*\\[limit-exceeded\\]`));
  });
}

const sweeps = (count, parts) =>
  Array.from({ length: count }, (_, at) => experiment({ ...parts, metadata: { name: `e${at}` } }));
const tfJob = (roles, replicas) => {
  const counts = Array.from({ length: roles }, (_, at) => [`Role${at}`, replicas]);
  return { trialSpec: operatorJob('TFJob', 'tfReplicaSpecs', Object.fromEntries(counts)) };
};
/** Some 150,000 values, which is within the limit on one document. */
const ALIASES = `more: [&a0 [], ${nestedAliases.slice(0, 5).join(', ')}]\n`;
const TEMPLATES = { labels: { 'katib.kubeflow.org/component': 'trial-templates' } };
/** This is copied into every Experiment that has no command. */
const HUGE_ENTRYPOINT = { 'entrypoints.trainer.entrypoint': 'a'.repeat(LIMITS.outputBytes / 128) };

/** Inputs that are within the limits on what is read, but grow far beyond their size. */
const GROWING = {
  'this trial has over': () => toYaml(experiment({ template: tfJob(LIMITS.podsInTrial + 1, 1) })),
  'the trials have over': () => toYaml(...sweeps(20, { template: tfJob(100, 256) })),
  'aliases add over': () =>
    sweeps(8).reduce((all, one) => `${all}---\n${toYaml(one)}${ALIASES}`, ''),
  'or to the templates': () => {
    const entries = Array.from({ length: 8 }, (_, at) => [`t${at}`, toYaml(job()) + ALIASES]);
    return toYaml(configMap('templates', Object.fromEntries(entries), TEMPLATES));
  },
  findings: () => {
    const parameters = `[&p {}, ${'*p,'.repeat(LIMITS.findings / 8)}]`;
    return toYaml(...sweeps(8, { spec: { parameters: 'MANY' } })).replace(/"?MANY"?/g, parameters);
  },
  'the output would be': () =>
    toYaml(...sweeps(130, { container: { command: undefined, args: ['a'] } })),
};
for (const [words, input] of Object.entries(GROWING)) {
  test(`"${words}" is reported for a small input that grows`, () => {
    const { output, findings } = render(input(), {
      set: words.includes('output') ? HUGE_ENTRYPOINT : {},
    });
    assert.is(output, '');
    assert.equal(
      findings.map(({ code }) => code),
      ['limit-exceeded'],
    );
    assert.match(findings[0].message, words);
  });
}

test('the lines of a template count, though a quoted string has them escaped', () => {
  const { findings } = render(table(`"${'a\\n'.repeat(LIMITS.separators)}"`));
  assert.match(findings[0].message, 'lines, commas');
});

test('files count together', () => {
  const text = `${table(1)}---\n`.repeat(LIMITS.objects / 2 + 1);
  const inputs = ['a', 'b'].map((name) => ({ name, text }));
  assert.throws(
    () => readStream(inputs),
    ({ finding }) => finding.code === 'limit-exceeded' && finding.file === 'b',
  );
});

test('a check holds on to no document that it only parses', () => {
  const documents = Array.from({ length: 40 }, (_, index) => table(numbers(10_000), `t${index}`));
  assert.is(checkWithHeapOf(documents.join('---\n'), 48).status, 0);
});

test.run();
