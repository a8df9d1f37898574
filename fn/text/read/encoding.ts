import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';

export const BOM = '\ufeff';

/**
 * Decodes bytes as UTF-8, or as the encoding that their byte order mark names. A UTF-8 byte order
 * mark stays in the text. Throws if the bytes are not valid in that encoding.
 */
export function decode(bytes: Uint8Array): string {
  const encoding = getBOMEncoding(bytes) ?? 'utf-8';
  return new TextDecoder(encoding, { fatal: true, ignoreBOM: encoding === 'utf-8' }).decode(bytes);
}

export function withoutBom(text: string): string {
  return text.startsWith(BOM) ? text.slice(BOM.length) : text;
}
