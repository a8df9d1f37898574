import Ajv from 'ajv';
import * as assert from 'uvu/assert';
import SCHEMA from '../../../schemas/experiment.schema.json';
import { experiment, job } from '../../testing/builders';
import { suite } from '../../testing/suite';
import { formatFieldPath } from '../../text/json';
import { decodeExperimentSpec, findJobDecodingLosses } from '../job-types';
import { decode } from './decode';
import { parseQuantity } from './quantity';
import { firstGroupMayCapture, syntaxError } from './regexp';

const test = suite("Go's types");

const plain = (value) => JSON.parse(JSON.stringify(value));
const lossesOf = (pod) =>
  findJobDecodingLosses(plain(job({ pod }))).map(
    ({ kind, path }) => `${kind} ${formatFieldPath(path.slice(3))}`,
  );
const volume = (source) => ({ volumes: [{ name: 'a', ...source }] });

test('a zero value is lost unless Go holds it by a pointer, or always writes it', () => {
  assert.equal(lossesOf(volume({ nfs: { server: '', path: '/', readOnly: false } })), [
    'rewritten volumes[0].nfs.readOnly',
  ]);
  assert.equal(lossesOf(volume({ csi: { driver: 'a', readOnly: false, fsType: '' } })), []);
  assert.equal(lossesOf({ tolerations: [], nodeSelector: {}, affinity: {}, priority: 0 }), [
    'rewritten nodeSelector',
    'rewritten tolerations',
  ]);
});

test('a time is rewritten unless it is in UTC, in whole seconds', () => {
  const lossesFor = (creationTimestamp) =>
    findJobDecodingLosses(plain({ ...job(), metadata: { creationTimestamp } })).map(
      ({ kind }) => kind,
    );
  assert.equal(lossesFor('2026-01-02T03:04:05Z'), []);
  assert.equal(lossesFor('2026-01-02T03:04:05.5Z'), ['rewritten']);
  assert.equal(lossesFor('2026-01-02T03:04:05+01:00'), ['rewritten']);
});

test('nulls, unknown keys and wrong types are told apart at any depth', () => {
  assert.equal(
    lossesOf({
      affinity: null,
      dnsConfig: { option: [] },
      imagePullSecrets: ['a'],
      priority: 2 ** 31,
    }),
    [
      'rewritten affinity',
      'unknown dnsConfig.option',
      'unreadable imagePullSecrets[0]',
      'unreadable priority',
    ],
  );
});

test('a quantity has to be canonical, except in requests and limits', () => {
  assert.equal(lossesOf(volume({ emptyDir: { sizeLimit: '2048Mi' } })), [
    'rewritten volumes[0].emptyDir.sizeLimit',
  ]);
  assert.equal(lossesOf({ resources: { limits: { cpu: 0.5, memory: '2048Mi' } } }), []);
  assert.equal(lossesOf({ resources: { limits: { memory: '2GB' } } }), [
    'unreadable resources.limits.memory',
  ]);
});

test('quantities have the canonical forms that Kubernetes gives them', () => {
  const spellings = {
    '0.5': '500m',
    '1000m': '1',
    '1.5Gi': '1536Mi',
    '0.5Ki': '512',
    '10e3': '10e3',
    '1e4': '10e3',
    '0Gi': '0',
    '-2000k': '-2M',
    '0.1n': '1n',
  };
  for (const [given, canonical] of Object.entries(spellings))
    assert.is(parseQuantity(given).canonical, canonical, given);
  for (const given of ['', '1K', '1mi', 'two', '1e', true])
    assert.is(parseQuantity(given), undefined);
  assert.ok(parseQuantity('1.234G').isWrittenBackUnchanged);
});

test('a spec as Go reads it has no unknown keys, and only the zero values of pointers', () => {
  const trialSpec = { kind: 'Job', any: null };
  const spec = {
    extra: 1,
    maxFailedTrialCount: 0,
    parameters: [],
    trialTemplate: { retain: false, trialSpec },
  };
  assert.equal(decodeExperimentSpec(spec), {
    maxFailedTrialCount: 0,
    trialTemplate: { trialSpec },
  });
});

test("the Experiment's JSON Schema refuses what the decoder refuses", () => {
  const validate = new Ajv().compile(SCHEMA);
  assert.ok(validate(plain(experiment())));
  for (const parts of [{ spec: { maxTrials: 1 } }, { template: { retain: 'true' } }]) {
    assert.not.ok(validate(plain(experiment(parts))));
    assert.is(decode(plain(experiment(parts)), 'Experiment').losses.length, 1);
  }
});

test("regular expressions have Go's syntax, not JavaScript's", () => {
  for (const pattern of [
    '(?P<n>a)(?P<n>b)',
    '(?i)\\Aa\\z',
    '[[:alpha:]]\\pL',
    '\\Q(\\E',
    '[]a]',
    '{a}',
  ])
    assert.is(syntaxError(pattern), undefined, pattern);
  for (const pattern of ['a\\Z', '(?=a)', '(a)\\1', 'a++', 'a{1,1001}', '\\h', '(a'])
    assert.type(syntaxError(pattern), 'string', pattern);
});

test("only a pattern's first capturing group is asked for a name", () => {
  assert.ok(firstGroupMayCapture('[(]\\((?:x)(?P<name>val (a|b))=(\\d)', 'val b'));
  assert.ok(firstGroupMayCapture('(?i)(\\s+loss)=(\\d)', 'Loss'));
  assert.not.ok(firstGroupMayCapture('(\\d+) is the (\\w+)', 'loss'));
});

test.run();
