/** Writes a value as YAML in the many ways that people do. */
import fc from 'fast-check';

/** The choices of one spelling. `dice` is cycled through for those that vary from node to node. */
export const spelling = fc.record({
  mapIndent: fc.integer({ min: 1, max: 5 }),
  listIndent: fc.integer({ min: 0, max: 4 }),
  dashWidth: fc.constantFrom(2, 2, 4),
  flow: fc.constantFrom(0, 0, 10, 40),
  comments: fc.constantFrom(0, 10, 40),
  quotes: fc.constantFrom(0, 0, 30),
  anchors: fc.constantFrom(0, 0, 70),
  isJson: fc.constantFrom(false, false, false, false, false, true),
  crlf: fc.constantFrom(false, false, true),
  finalNewline: fc.constantFrom(true, true, false),
  dice: fc.array(fc.nat(99), { minLength: 37, maxLength: 37 }),
});

const isCollection = (value) =>
  typeof value === 'object' && value !== null && Object.keys(value).length > 0;
const pad = (count) => ' '.repeat(count);

export function spell(value, style) {
  const text = style.isJson
    ? `${JSON.stringify(value, null, style.listIndent)}\n`
    : new Speller(style).block(value, 0);
  const ended = style.finalNewline || /\|/.test(text) ? text : text.slice(0, -1);
  return style.crlf ? ended.replaceAll('\n', '\r\n') : ended;
}

class Speller {
  private throws = 0;
  private readonly anchors = new Map();

  constructor(private readonly style) {}

  private chance(percent) {
    return (
      (this.style.dice[this.throws % 37] + 13 * Math.floor(this.throws++ / 37)) % 100 < percent
    );
  }

  private comment() {
    return this.chance(this.style.comments) ? ` # note ${this.throws}: [it's "here"` : '';
  }

  private scalar(value) {
    if (typeof value !== 'string') return JSON.stringify(value);
    const isPlain =
      /^[a-z][\w./-]*$/i.test(value) &&
      !/^(y|n|yes|no|on|off|true|false|null|e[-+]?\d+)$/i.test(value);
    if (isPlain && !this.chance(this.style.quotes)) return value;
    if (/^[ -~]*$/.test(value) && this.chance(50)) return `'${value.replaceAll("'", "''")}'`;
    return JSON.stringify(value).replace(
      /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g,
      (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
  }

  private flow(value, column) {
    if (typeof value !== 'object' || value === null) return this.scalar(value);
    const entries = Object.entries(value).map(
      ([key, item]) =>
        (Array.isArray(value) ? '' : `${this.scalar(key)}: `) + this.flow(item, column + 2),
    );
    const [opener, closer] = Array.isArray(value) ? '[]' : '{}';
    if (entries.length === 0 || this.chance(60)) return opener + entries.join(', ') + closer;
    const lines = entries.map(
      (entry, index) =>
        `${pad(column + 2)}${entry}${index < entries.length - 1 || this.chance(30) ? ',' : ''}${this.comment()}\n`,
    );
    return `${opener}${this.comment()}\n${lines.join('')}${pad(column + 1)}${closer}`;
  }

  block(value, column) {
    const isList = Array.isArray(value);
    let entries = Object.entries(value);
    let text = '';
    const base = [...this.anchors].find(
      ([json]) =>
        !isList &&
        json.startsWith('{') &&
        Object.keys(JSON.parse(json)).every((key) => Object.hasOwn(value, key)),
    );
    if (base && this.chance(this.style.anchors)) {
      const inherited = JSON.parse(base[0]);
      entries = entries.filter(
        ([key, item]) =>
          !Object.hasOwn(inherited, key) || JSON.stringify(inherited[key]) !== JSON.stringify(item),
      );
      text = `${pad(column)}<<: *${base[1]}\n`;
    }
    for (const [key, item] of entries) {
      if (text !== '' && this.chance(this.style.comments))
        text += this.chance(30)
          ? '\n'
          : `${pad(this.chance(70) ? column : 0)}# above ${this.throws}\n`;
      text +=
        pad(column) + (isList ? '-' : `${this.scalar(key)}:`) + this.after(item, column, isList);
    }
    return text;
  }

  private after(value, column, isItem) {
    const json = JSON.stringify(value);
    if (this.anchors.has(json) && this.chance(this.style.anchors))
      return ` *${this.anchors.get(json)}${this.comment()}\n`;
    const name =
      value !== null && !this.anchors.has(json) && this.chance(this.style.anchors / 2)
        ? `a${this.throws}`
        : undefined;
    const text = (name ? ` &${name}` : '') + this.content(value, column, isItem && !name, isItem);
    if (name && (isCollection(value) || typeof value !== 'object')) this.anchors.set(json, name);
    return text;
  }

  private content(value, column, mayShareLine, isItem) {
    const { flow, mapIndent, listIndent, dashWidth } = this.style;
    if (
      typeof value === 'string' &&
      /^[!-~][ -~]*(\n[ -~]*[!-~])+\n?$/.test(value) &&
      this.chance(80)
    ) {
      const lines = value.replace(/\n$/, '').split('\n');
      return ` |${value.endsWith('\n') ? '' : '-'}${this.comment()}\n${lines.map((line) => `${pad(column + mapIndent)}${line}\n`).join('')}`;
    }
    if (value === null && !isItem && this.chance(50)) return `${this.comment()}\n`;
    if (!isCollection(value) || this.chance(flow))
      return ` ${this.flow(value, column)}${this.comment()}\n`;
    if (mayShareLine && this.chance(90))
      return this.block(value, column + dashWidth).slice(column + 1);
    return `${this.comment()}\n${this.block(value, column + (Array.isArray(value) && !isItem ? listIndent : mapIndent))}`;
  }
}
