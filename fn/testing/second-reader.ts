import { dump, loadAll, YAML11_SCHEMA } from 'js-yaml';
import { CST, Lexer } from 'yaml';

/** A stream's documents as a YAML 1.1 reader that shares nothing with the product sees them. */
export function readAll(text) {
  return loadAll(text, { schema: YAML11_SCHEMA }).filter(
    (document) => document !== null && document !== undefined,
  );
}

/** The objects of a stream, with Lists taken apart. */
export function objectsIn(text) {
  const members = (object) =>
    object.kind?.endsWith('List') ? (object.items ?? []).flatMap(members) : [object];
  return readAll(text).flatMap(members);
}

export function toYaml(...objects) {
  return (
    objects
      .map((object) => dump(JSON.parse(JSON.stringify(object)), { lineWidth: -1 }))
      .join('---\n')
      // Go takes these for numbers, where this writer does not.
      .replace(/(?<=^ *(?:- |\S+: )+)[-+]_[\d_]*\d[\d_]*$/gm, "'$&'")
  );
}

export function commentsIn(text) {
  const lexemes = [...new Lexer().lex(text)];
  return lexemes
    .filter((lexeme, index) => lexeme.startsWith('#') && lexemes[index - 1] !== CST.SCALAR)
    .map((comment) => comment.trimEnd())
    .sort();
}
