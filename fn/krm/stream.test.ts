import * as assert from 'uvu/assert';
import { hydrateResourceList, render, revert } from '../index';
import { experiment, namespace, resourceList } from '../testing/builders';
import { assertLaws } from '../testing/laws';
import { objectsIn, readAll, toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';
import { YamlText } from '../text/yaml-text';

const test = suite('forms of input');

const OBJECTS = readAll(toYaml(experiment(), namespace()));
const [EXPERIMENT, NAMESPACE] = OBJECTS.map((object) => toYaml(object));
const CLEAN = `${EXPERIMENT}---\n${NAMESPACE}`;
const withoutRecord = (text) =>
  objectsIn(text).map((object) => ({
    ...object,
    metadata: { ...object.metadata, annotations: undefined },
  }));

// Each form of input, and a pattern that shows that the output has the same form.
const FORMS = {
  CRLF: [CLEAN.replaceAll('\n', '\r\n'), /^(?:[^\r\n]*\r\n)+$/],
  'a byte order mark': [`\ufeff${CLEAN}`, /^\ufeff---\napiVersion/],
  JSON: [
    OBJECTS.map((object) => JSON.stringify(object, null, 2)).join('\n---\n'),
    /^ {8}"kind": "Push"$/m,
  ],
  'JSON indented with tabs': [
    OBJECTS.map((object) => JSON.stringify(object, null, '\t')).join('\n---\n'),
    /"kind": "Push"/,
  ],
  'flow style': [
    `${EXPERIMENT}---\n{apiVersion: v1, kind: Namespace, metadata: {name: team}}\n`,
    /name: team, labels: \{katib/,
  ],
  'wide indentation': [
    `${EXPERIMENT}---\n${NAMESPACE.replace('  name', '      name')}`,
    /^ {12}katib.kubeflow.org/m,
  ],
  'quoted keys': [CLEAN.replace(/^( *)(kind|metadata|spec):/gm, '$1"$2":'), /^"kind": Namespace/m],
  'empty and comment-only documents': [
    `---\n---\n# only\n---\n${CLEAN}---\n# last\n`,
    /# only\n---\napiVersion: kubeflow/,
  ],
  'end markers and text after ---': [
    `--- # one\n${EXPERIMENT}...\n--- # two\n${NAMESPACE}...\n`,
    /^--- # two\n[^]*\.\.\.\n--- # one\n/,
  ],
  'a List': [
    toYaml({ apiVersion: 'v1', kind: 'List', items: OBJECTS }),
    /^items:\n {2}- apiVersion: v1\n {4}kind: Namespace/m,
  ],
  'null labels and annotations': [`${CLEAN}  labels:\n  annotations: ~\n`, /labels:\n {4}katib/],
  'empty labels and annotations': [
    `${CLEAN}  labels: {}\n  annotations: {}\n`,
    /labels:\n {4}katib/,
  ],
  'anchors and merge keys': [
    CLEAN.replace('name: lr\n', 'name: &lr lr\n').replace('reference: lr', '<<: {reference: *lr}'),
    /<<: \{reference: \*lr\}/,
  ],
  'non-ASCII text': [`# 学習率 😀 café\n${CLEAN}`, /# 学習率 😀 café\n/],
  'no final newline': [`${NAMESPACE}---\n${EXPERIMENT.trimEnd()}`, /emptyDir: \{\}$/],
};
for (const [name, [text, preserved]] of Object.entries(FORMS)) {
  test(`${name} gives the same result and is preserved`, () => {
    const { output } = assertLaws(text);
    assert.equal(withoutRecord(output), withoutRecord(render(CLEAN).output));
    assert.match(output, preserved);
  });
}

test('lines within brackets or quotes may be indented any way, as for kubectl', () => {
  const command = /( +)command:\n(?: +- .*\n)+/;
  for (const indent of ['$1', '  ', '']) {
    const lines = ['command: [', 'python, "train', '.py", "--lr=${trialParameters.lr}"', ']\n'];
    const text = EXPERIMENT.replace(command, `$1${lines.join(`\n${indent}`)}`);
    const expected = experiment({
      container: { command: ['python', 'train .py', '--lr=${trialParameters.lr}'] },
    });
    const asItem = (source) =>
      `kind: List\nitems:\n- ${source.replace(/\n(?= |apiV|kind|meta|spec)/g, '\n  ')}`;
    for (const form of [(source) => source, asItem]) {
      const valueOf = (source) => new YamlText(render(form(source)).output).value;
      assert.equal(valueOf(text), valueOf(toYaml(expected)));
    }
  }
});

test('a directive stays with its document', () => {
  const { output } = render(`%YAML 1.1\n---\n${CLEAN}`);
  assert.match(output, '...\n%YAML 1.1\n---\napiVersion: kubeflow');
  assert.is(render(output).output, output);
});

test('an object with null, empty or no metadata is hydrated and reverted', () => {
  for (const metadata of [null, {}, undefined]) assertLaws(toYaml({ ...experiment(), metadata }));
});

test('scalars keep their text, and __proto__ is plain data', () => {
  const odd =
    'odd: [0644, on, 1e-3, 1.10, 2026-01-02, 9223372036854775807]\n__proto__: {polluted: true}\n';
  const { output } = render(EXPERIMENT + odd);
  assert.ok(output.endsWith(odd));
  assert.is(revert(output).output, EXPERIMENT + odd);
  assert.is({}.polluted, undefined);
});

test('objects that have only generateName all stay', () => {
  const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { generateName: 'a-' } };
  assert.equal(readAll(hydrateResourceList(resourceList([pod, pod])).output)[0].items, [pod, pod]);
});

const aliasBomb = Array.from(
  { length: 9 },
  (_, level) => `a${level}: &a${level} [${Array(9).fill(level ? `*a${level - 1}` : 'x')}]\n`,
).join('');
/** Each case is the input, the finding's code, its line, and words that its message must have. */
const BAD = {
  'a duplicate key': [
    CLEAN.replace('  namespace: team', '$&\n  name: again'),
    'invalid-yaml',
    6,
    'Duplicate key',
  ],
  'a tab indent': [CLEAN.replace('  namespace', '\tnamespace'), 'invalid-yaml', 5, 'Tab'],
  'CR alone': [`# a\r${CLEAN.replaceAll('\n', '\r')}`, 'invalid-yaml', 1, 'carriage return'],
  'a Helm value': [CLEAN.replace('minimize', '{{ .Values.type }}'), 'invalid-yaml', 8, 'Helm'],
  'a Helm action': [
    `${NAMESPACE}---\n{{- if .Values.on }}\n${EXPERIMENT}{{- end }}\n`,
    'invalid-yaml',
    6,
    'Helm',
  ],
  'a fenced block': [`Try this:\n\n\`\`\`yaml\n${CLEAN}\`\`\`\n`, 'invalid-yaml', 3, 'Markdown'],
  'a closing fence alone': [`${NAMESPACE}\`\`\`\n`, 'invalid-yaml', 5, 'Markdown'],
  'a no-break space as indentation': [
    CLEAN.replace('  namespace', '\u00a0 namespace'),
    'invalid-yaml',
    5,
    'no-break space',
  ],
  'a no-break space after a colon': [
    CLEAN.replace('- name: lr', '- name:\u00a0lr'),
    'invalid-yaml',
    13,
    'no-break space',
  ],
  'a line comment in JSON': [
    '{\n"kind": "Pod", // why\n"apiVersion": "v1"\n}\n',
    'invalid-yaml',
    2,
    'JSON has no comments',
  ],
  'a block comment above JSON': [
    '/* why */\n{"kind": "Pod"}\n',
    'invalid-yaml',
    1,
    'JSON has no comments',
  ],
  'a comment after a number in JSON': [
    '{"apiVersion": "v1", "kind": "Pod",\n"a": 1 // why\n}\n',
    'invalid-yaml',
    2,
    'JSON has no comments',
  ],
  'brackets that are never closed': [
    CLEAN.replace('minimize', '[minimize'),
    'invalid-yaml',
    8,
    'keys',
  ],
  'an alias with no anchor': [
    CLEAN.replace('minimize', '*nowhere'),
    'invalid-yaml',
    8,
    'no anchor',
  ],
  'a line left of the first': [`  ${NAMESPACE}`, 'invalid-yaml', 2, 'indentation'],
  'UTF-16 with no byte order mark': [
    Buffer.from(CLEAN, 'utf16le').toString(),
    'invalid-yaml',
    1,
    'UTF-16',
  ],
  'a byte order mark after a marker': [
    `${NAMESPACE}---\n\ufeff${EXPERIMENT}`,
    'invalid-yaml',
    6,
    'byte order mark',
  ],
  'a byte order mark before a marker': [
    `${NAMESPACE}\ufeff---\n${EXPERIMENT}`,
    'invalid-yaml',
    5,
    'byte order mark',
  ],
  'JSON objects with nothing between them': [
    OBJECTS.map((object) => JSON.stringify(object)).join('\n'),
    'invalid-yaml',
    2,
    'put a --- line between them',
  ],
  'a key above a merge key that brings it too': [
    CLEAN.replace('type: minimize', '$&\n    <<: {type: maximize}'),
    'invalid-yaml',
    9,
    'make << the first key',
  ],
  'a document that is no object': [
    `${NAMESPACE}---\nname: x\n`,
    'not-an-object',
    6,
    'apiVersion and kind',
  ],
  'deep nesting': [`a: ${'['.repeat(1e6)}`, 'limit-exceeded', 1, 'nesting'],
  'an alias bomb': [aliasBomb, 'limit-exceeded', 6, 'aliases'],
};
for (const [name, [text, code, line, words]] of Object.entries(BAD)) {
  test(`${name} is refused with its line`, () => {
    const { output, findings } = render(text);
    assert.equal(
      [output, findings.map((found) => [found.code, found.file, found.line])],
      ['', [[code, 'input', line]]],
    );
    assert.match(findings[0].message, words);
  });
}

test('an object that nothing needs is not parsed', () => {
  const broken = 'apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\ndata:\n  a: 1\n  a: 2\n';
  assert.is(render(broken).output, broken);
});

test('results are as the KRM functions spec has them', () => {
  const annotations = {
    'internal.config.kubernetes.io/path': 'a.yaml',
    'internal.config.kubernetes.io/index': '2',
  };
  const [{ results }] = readAll(
    hydrateResourceList(
      resourceList([experiment({ metadata: { annotations }, spec: { maxTrialCount: 0 } })]),
    ).output,
  );
  const { message, ...result } = results.find(({ severity }) => severity === 'warning');
  assert.match(message, 'maxTrialCount is less than 1');
  assert.equal(result, {
    severity: 'warning',
    resourceRef: {
      apiVersion: 'kubeflow.org/v1beta1',
      kind: 'Experiment',
      name: 'tune',
      namespace: 'team',
    },
    field: { path: 'spec.maxTrialCount' },
    file: { path: 'a.yaml', index: 2 },
    tags: { code: 'trial-counts' },
  });
});

test('a ResourceList with no items passes', () => {
  for (const items of ['items: []\n', 'items:\n', '']) {
    assert.equal(hydrateResourceList(`kind: ResourceList\n${items}`), {
      ok: true,
      output: `kind: ResourceList\n${items}`,
      findings: [],
    });
  }
});

test.run();
