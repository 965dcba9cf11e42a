// Scenes that are written as SVG.
import sharp from 'sharp';
import { randomBytes } from './scenes.js';

const render = (shapes, { width, height }) =>
  sharp(
    Buffer.from(
      `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${shapes}</svg>`,
    ),
  );

/** The Mask of the pixels that the shapes mostly cover. */
export async function shapeMask(shapes, { width, height }) {
  const alpha = await render(shapes, { width, height }).extractChannel(3).raw().toBuffer();
  return { mask: Uint8Array.from(alpha, (value) => (value > 127 ? 255 : 0)), width, height };
}

/** An RGBA image of the shapes, and a function that gives the Mask of any shapes at that size. */
export async function drawn(shapes, { width = 400, height = 300, noise = 8 } = {}) {
  const random = randomBytes(3);
  const clean = await render(shapes, { width, height }).raw().toBuffer();
  const data = Uint8ClampedArray.from(clean, (value, i) =>
    i % 4 === 3 ? value : value + (noise * (random() - 128)) / 128,
  );
  return { image: { data, width, height }, maskOf: (some) => shapeMask(some, { width, height }) };
}
