import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';

export const BOM = '\ufeff';

/** Bytes as text, with a UTF-8 byte order mark left in. Throws if they are not valid. */
export function decode(bytes: Uint8Array): string {
  const encoding = getBOMEncoding(bytes) ?? 'utf-8';
  return new TextDecoder(encoding, { fatal: true, ignoreBOM: encoding === 'utf-8' }).decode(bytes);
}

export function withoutBom(text: string): string {
  return text.startsWith(BOM) ? text.slice(BOM.length) : text;
}
