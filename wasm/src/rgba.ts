import type { RgbaImage } from './types.js';

/** Wraps the pixels, without copying them. */
export function rgbaImage(bytes: ArrayBufferView<ArrayBuffer>, width: number, height: number): RgbaImage {
  const data = new Uint8ClampedArray(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  return typeof ImageData === 'function'
    ? new ImageData(data, width, height)
    : ({ data, width, height } as RgbaImage);
}
