import * as assert from 'uvu/assert';
import { Editor } from '../text/edit/editor';
import { suite } from '../testing/suite';
import { changeOf } from './change';
import { Undo } from './undo';

const test = suite('undoing substitutions');

const SOURCE = { command: ['train', 'a b', 'c d'] };
const wrap = (editor) => editor.insert(['command'], 0, ['sh', '-c', 'script']);
const addVariable = (name) => (editor) => editor.append(['env'], { name });
const substitute = (name, item) => (editor) => {
  const position = editor.list(['env']).findIndex((variable) => variable.name === name);
  const index = editor.list(['command']).indexOf(item);
  editor.substitute(['command', index], ['env', position, 'value'], `$${name}`);
};
const [first, second] = [substitute('A', 'a b'), substitute('B', 'c d')];

const ORDERS = {
  'one by one, then the wrapper': [addVariable('A'), first, addVariable('B'), second, wrap],
  'the wrapper first': [wrap, addVariable('A'), first, addVariable('B'), second],
  'the variables first, and backwards': [addVariable('A'), addVariable('B'), second, wrap, first],
};

function undoneAfter(steps, usersEdit) {
  const editor = new Editor(SOURCE);
  const changes = [];
  editor.onStep = (step) => changes.push(changeOf(step));
  for (const step of steps) step(editor);
  const stored = structuredClone(editor.get([]));
  usersEdit(stored);
  const undoing = new Editor(stored);
  new Undo(undoing, changes).run();
  return undoing.get([]);
}

for (const [name, steps] of Object.entries(ORDERS)) {
  test(`${name}: an item goes back to where its placeholder now is`, () => {
    const undone = undoneAfter(steps, ({ command }) => command.splice(4, 0, '--new'));
    assert.equal(undone, { command: ['train', '--new', 'a b', 'c d'] });
  });

  test(`${name}: an item that was deleted with its variable stays deleted`, () => {
    const undone = undoneAfter(steps, ({ command, env }) => [command.splice(4, 1), env.shift()]);
    assert.equal(undone, { command: ['train', 'c d'] });
  });
}

test.run();
