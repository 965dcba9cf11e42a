// Checked without the DOM's types.
import { applyMask, cutout, readImage } from 'histocut';

const image = await readImage('photo.jpg');
const result = await cutout(
  { ...image, data: Buffer.from(image.data) },
  { signal: AbortSignal.timeout(1000) },
);
export const pixels: Uint8ClampedArray = applyMask(image, result).data;
