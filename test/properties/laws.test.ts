import { deepStrictEqual } from 'node:assert';
import fc from 'fast-check';
import * as assert from 'uvu/assert';
import { hydrateResourceList, render, revert } from '../../fn/index';
import { readConfigFile } from '../../fn/config/load';
import { runOnStream } from '../../fn/pipeline';
import { configText, run } from '../../fn/testing/builders';
import { assertLaws, assertStable, sweepsIn } from '../../fn/testing/laws';
import { lockOf } from '../../fn/testing/locks';
import { objectsIn, readAll, toYaml } from '../../fn/testing/second-reader';
import { suite } from '../../fn/testing/suite';
import { damage, damaged } from './damage';
import { assumeServed, config, manifests } from '../../fn/testing/manifests';
import { holds } from '../../fn/testing/seeded';
import { spell, spelling } from './spellings';

const test = suite('laws, on generated input');

const stream = (objects, style) =>
  objects
    .map((object) => spell(object, { ...style, finalNewline: true }))
    .join(style.crlf ? '---\r\n' : '---\n');

/** Items that share anchors cannot change places. */
function assertSameItems(actual, expected, style) {
  const comparable = (items) => (style.anchors > 0 ? new Set(items) : items);
  deepStrictEqual(comparable(actual), comparable(expected));
}

test('every law holds, and the spelling makes no difference to the result', () => {
  holds(60, [manifests, spelling, config, config], (objects, style, first, second) => {
    assumeServed(objects, first);
    const { output } = assertLaws(stream(objects, style), configText(first), [configText(second)]);
    deepStrictEqual(
      objectsIn(output),
      objectsIn(render(toYaml(...objects), { config: configText(first) }).output),
    );
    if (style.crlf) assert.not.match(output, /[^\r]\n/);
  });
});

test('law 9: under any memory, no later config changes the name or the spec of an Experiment', () => {
  holds(
    25,
    [manifests, config, config, fc.boolean(), fc.boolean()],
    (objects, first, second, hashSuffix, undoRecord) => {
      assumeServed(objects, first, second);
      const source = toYaml(...objects);
      const live = run(source, { ...first, undoRecord, names: { hashSuffix } }).output;
      const lock = lockOf(live, { context: source });
      const later = { config: configText({ ...second, names: { hashSuffix: !hashSuffix } }) };
      const ofFolder = runOnStream([{ name: 'source', text: source }], {
        config: readConfigFile({ name: 'config', text: later.config }),
        output: [{ name: 'live', text: live }],
      });
      const outputs = [
        render(source, { ...later, keep: live }).output,
        render(source, { ...later, context: lock }).output,
        render(live, later).output,
        ofFolder.written.map(({ text }) => text).join('---\n'),
      ];
      assert.ok(sweepsIn(live).length > 0);
      for (const output of outputs) deepStrictEqual(sweepsIn(output), sweepsIn(live));
    },
  );
});

test('a List gives the same objects as a stream', () => {
  holds(30, [manifests, spelling, config], (objects, style, spec) => {
    assumeServed(objects, spec);
    const options = { config: configText(spec) };
    const { output } = assertLaws(
      spell({ apiVersion: 'v1', kind: 'List', items: objects }, style),
      options.config,
      [],
    );

    assertSameItems(
      objectsIn(output),
      objectsIn(render(toYaml(...objects), options).output),
      style,
    );
  });
});

test('another process gives the same', assertStable);

test('a ResourceList gives the same objects as a stream, and is a fixed point', () => {
  holds(40, [manifests, spelling, config], (objects, style, spec) => {
    assumeServed(objects, spec);
    const [functionConfig] = readAll(configText(spec));
    const { ok, output, findings } = hydrateResourceList(
      spell(
        {
          apiVersion: 'config.kubernetes.io/v1',
          kind: 'ResourceList',
          items: objects,
          functionConfig,
        },
        style,
      ),
    );
    assert.ok(ok, JSON.stringify(findings));
    assertSameItems(
      readAll(output)[0].items,
      objectsIn(render(toYaml(...objects), { config: configText(spec) }).output),
      style,
    );
    assert.fixture(hydrateResourceList(output).output, output);
    if (style.isJson) JSON.parse(output);
  });
});

test('damaged input is refused clearly, or hydrated with nothing else changed', () => {
  holds(
    250,
    [manifests, spelling, config, fc.boolean(), fc.array(damage, { minLength: 1, maxLength: 3 })],
    (objects, style, spec, isHydrated, mutations) => {
      const options = { config: configText(spec) };
      const whole = stream(objects, style);
      const text = damaged(isHydrated ? render(whole, options).output : whole, mutations);
      const { ok, output, findings } = render(text, options);
      deepStrictEqual(
        findings.filter(({ code }) => code === 'internal-error'),
        [],
      );
      assert.is(output === '', !ok);
      if (!ok) return;
      assert.fixture(render(output, options).output, output);
      const [before, after] = [revert(text), revert(output)];
      if (before.ok && isReadable(before.output))
        deepStrictEqual(objectsIn(after.output), objectsIn(before.output));
    },
  );
});

/** A document that no transform needs passes through unparsed, broken or not. */
function isReadable(text) {
  try {
    return Boolean(objectsIn(text));
  } catch {
    return false;
  }
}

test.run();
