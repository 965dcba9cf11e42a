import { kindOf, refuse } from './check.js';

export type Contents = Uint8Array | Promise<ArrayBuffer | Uint8Array>;

/** The bytes of a file in memory. They are copied at once, since the caller may reuse them. */
export function bytesOf(source: unknown, expected: string): Contents {
  if (source instanceof Blob) return source.arrayBuffer();
  if (ArrayBuffer.isView(source))
    return new Uint8Array(source.buffer, source.byteOffset, source.byteLength).slice();
  if (kindOf(source) === 'ArrayBuffer') return new Uint8Array(source as ArrayBuffer).slice();
  return refuse('source', source, expected);
}
