import * as check from './check.js';
import { HistocutError } from './error.js';
import { rgbaImage } from './rgba.js';
import type { Image, Mask, RgbaImage } from './types.js';

/** The object on a transparent background. The background's colours are erased too, so that none leak. */
export function applyMask(image: Image, mask: Mask): RgbaImage {
  // This function cannot wait for the wasm, so it has rules of its own.
  const { data, width, height } = check.image(Infinity)(image, 'image');
  const given = check.mask(Infinity)(mask, 'mask');
  const pixels = width * height;
  const channels = data.length / pixels;
  const size = `${width}×${height}`;
  if (width < 1 || height < 1) refuse(`image is ${size}; its width and height must be at least 1`);
  if (![1, 3, 4].includes(channels)) {
    refuse(`image.data has ${data.length} bytes for ${size} pixels; it must have 1, 3 or 4 bytes a pixel`);
  }
  if (given.width !== width || given.height !== height) {
    refuse(`mask is ${given.width}×${given.height}; it must have the image's size, ${size}`);
  }
  if (given.data.length !== pixels) {
    refuse(`mask has ${given.data.length} values; it must have one for each of ${size} = ${pixels} pixels`);
  }

  const inside = given.data;
  const words = new Int32Array(pixels);
  if (channels === 4) {
    new Uint8Array(words.buffer).set(data);
    for (let i = 0; i < pixels; i++) if (inside[i] === 0) words[i] = 0;
  } else {
    const step = channels === 3 ? 1 : 0;
    for (let i = 0, at = 0; i < pixels; i++, at += channels) {
      if (inside[i] !== 0)
        words[i] = data[at] | (data[at + step] << 8) | (data[at + 2 * step] << 16) | (255 << 24);
    }
  }
  return rgbaImage(words, width, height);
}

function refuse(message: string): never {
  throw new HistocutError('invalid-input', message);
}
