// Inputs of any size that nothing was tuned to, as raw files that C++, Node and pages all read.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cutout } from 'histocut';
import sharp from 'sharp';
import { root } from '../../scripts/lib/shell.js';
import { randomBytes } from '../../tests/package/scenes.js';
import { hintsFor } from './calls.js';

export const sizes = {
  '64×64': [64, 64],
  '0.3 MP': [640, 480],
  '3 MP': [2048, 1536],
  '24 MP': [6000, 4000],
};

const inDisc = (x, y, { height }) => Math.hypot(x, y) < 0.3 * height;

/** Letters of 3×5 random blocks, each two pixels wide, in lines. */
function inLetter(x, y) {
  const [column, row] = [Math.floor(x / 2), Math.floor(y / 2)];
  return (column & 3) < 3 && (row & 7) < 5 && Math.imul(column * 7919 + row, 0x9e3779b1) >>> 29 < 5;
}

/** Whether a pixel, counted from the centre, is object; and how much noise lies over the two colours. */
const drawn = {
  noise: { isObject: inDisc, noise: Infinity },
  flat: { isObject: inDisc, noise: 0, contrast: 0 },
  thin: { isObject: (x, y, size) => inDisc(x, y, size) && ((x & 31) < 2 || (y & 31) < 2), noise: 8 },
  text: { isObject: (x, y, size) => inDisc(x, y, size) && inLetter(x, y), noise: 8 },
  spiral: {
    isObject: (x, y, size) =>
      inDisc(x, y, size) && (Math.hypot(x, y) / 12 + Math.atan2(y, x) / (2 * Math.PI) + 1) % 1 < 0.5,
    noise: 8,
  },
};

export const patterns = ['photo', ...Object.keys(drawn)];

function draw({ isObject, noise, contrast = 1 }, size) {
  const { width, height } = size;
  const random = randomBytes(1);
  const left = new Uint8ClampedArray(4 * width * height).fill(255);
  const mask = new Uint8Array(width * height);
  for (let i = 0; i < mask.length; i++) {
    mask[i] = isObject((i % width) - (width >> 1), Math.floor(i / width) - (height >> 1), size) ? 255 : 0;
    for (let c = 0; c < 3; c++) {
      const colour = 60 + 50 * c + (mask[i] ? contrast * (140 - 130 * c) : 0);
      left[4 * i + c] = noise === Infinity ? random() : colour + (noise * (random() - 128)) / 128;
    }
  }
  return { left, mask };
}

async function photograph(data, size) {
  const left = await sharp(join(data, 'photos/petals.jpg')).resize(size).ensureAlpha().raw().toBuffer();
  const { mask } = await cutout({ data: left, ...size }, { box: hintsFor(size).box });
  return { left, mask };
}

/** The folder of a pattern at a size, made on first use. The object stands in front of a sloping wall. */
export async function inputFolder(data, pattern, [width, height]) {
  const folder = join(root, 'build/inputs', `${pattern}-${width}x${height}`);
  if (existsSync(join(folder, 'depth'))) return folder;
  const size = { width, height };
  const { left, mask } = pattern === 'photo' ? await photograph(data, size) : draw(drawn[pattern], size);
  const pixels = new Uint32Array(new Uint8Array(left).buffer);
  const right = pixels.map((_, i) => pixels[Math.min(i + (width >> 6), pixels.length - 1)]);
  mask.forEach((side, i) => side && (right[i - (width >> 5)] = pixels[i]));
  const depth = Uint16Array.from(
    mask,
    (side, i) => 1e6 / ((side ? 700 : 400) + (100 * i) / mask.length) + left[4 * i] / 64,
  );
  mkdirSync(folder, { recursive: true });
  for (const [name, contents] of Object.entries({ left, right, mask, depth }))
    writeFileSync(join(folder, name), contents);
  return folder;
}
