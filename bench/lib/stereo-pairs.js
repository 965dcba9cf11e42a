// The stereo sets' pairs, and their scores.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import sharp from 'sharp';
import { readPlane } from './data.js';
import { readImage, stereo } from './one-thread.js';

export async function loadPair(folder, maskNames) {
  const path = (name) => join(folder, `${name}.png`);
  const truth = await sharp(path('truth')).toColourspace('grey16').raw({ depth: 'ushort' }).toBuffer();
  return {
    ...JSON.parse(readFileSync(join(folder, 'meta.json'), 'utf8')),
    name: basename(folder),
    left: await readImage(path('left')),
    right: await readImage(path('right')),
    truth: Float32Array.from(new Uint16Array(new Uint8Array(truth).buffer), (value) => value / 256),
    masks: await Promise.all(maskNames.map((name) => readPlane(path(name)))),
  };
}

/** For each mask, the percentage of its pixels that are off by more than the threshold. */
export function badPixels({ truth, masks, threshold }, disparity) {
  return masks.map(({ data }) => {
    let scored = 0;
    let bad = 0;
    truth.forEach((d, i) => {
      if (data[i] !== 255 || d === 0) return;
      scored++;
      if (!(Math.abs(disparity[i] - d) <= threshold)) bad++;
    });
    return (100 * bad) / scored;
  });
}

export async function match({ left, right, maxDisparity }, options) {
  const start = process.cpuUsage();
  const { disparity } = await stereo(left, right, { minDisparity: 0, maxDisparity, ...options });
  const { user, system } = process.cpuUsage(start);
  return { disparity, milliseconds: (user + system) / 1000 };
}
