import { readFile } from 'node:fs/promises';
import { decode } from 'fast-png';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import * as outdoors from '../package/outdoors.js';
import { randomBytes } from '../package/scenes.js';
import { useDemo } from './demo.js';
import {
  expectCloud,
  fill,
  mapPixels,
  outdoorFile,
  pick,
  pngFile,
  readingAt,
  readPly,
} from './depth-support.js';

const openDemo = useDemo();
const open = 'Open two photos, or a 3D photo';
const [width, height] = [160, 120];
const onCard = (x, y) => x >= 60 && x < 120 && y >= 20 && y < 70;
const truth = (pixel) => (onCard(pixel % width, Math.floor(pixel / width)) ? 12 : 4);

/** A speckled red card at disparity 12, before a speckled blue wall at 4. Each view in `eyes` is 0 or 1. */
function views(name, ...eyes) {
  const speckle = Uint8Array.from({ length: 2 * width * height }, randomBytes(3));
  const data = [];
  for (let y = 0; y < height; y++) {
    for (const eye of eyes) {
      for (let x = 0; x < width; x++) {
        const card = onCard(x + 12 * eye, y);
        const level = speckle[2 * width * y + x + (card ? 12 : 4) * eye] >> 1;
        data.push(level + (card ? 120 : 0), level, level + (card ? 0 : 120));
      }
    }
  }
  return pngFile(name, { data: Uint8Array.from(data), width: width * eyes.length, height, channels: 3 });
}

async function savedDisparity(demo) {
  const { bytes } = await demo.save('Disparity PFM');
  const [header, columns, rows] = /^Pf\n(\d+) (\d+)\n-1\n/.exec(bytes.toString('latin1', 0, 40));
  return Float32Array.from({ length: columns * rows }, (_, i) =>
    bytes.readFloatLE(header.length + 4 * ((rows - 1 - Math.floor(i / columns)) * columns + (i % columns))),
  );
}

const shareRight = (disparity) =>
  disparity.filter((d, i) => Math.abs(d - truth(i)) <= 1).length / disparity.length;

test('the Stereo view matches its sample and a user’s pair by every method, and exports them', async () => {
  const demo = await openDemo();
  await demo.go('Stereo');
  await demo.settle();
  const sample = await savedDisparity(demo);
  const depth = decode(
    await readFile(new URL('../../web/src/depth/samples/motorcycle-depth.png', import.meta.url)),
  ).data;
  const wrong = depth.filter((mm, i) => mm && Math.abs((994.978 * 193.001) / mm - 31.086 - sample[i]) > 2);
  expect(wrong.length / depth.filter(Boolean).length).toBeLessThan(0.12);

  await demo.choose('Expansion');
  await demo.button('Cancel').click();
  await demo.button('Resume').waitFor();
  expect(await demo.button('Disparity PFM').isDisabled()).toBe(true);

  await pick(demo, open, views('b-right.png', 1), views('b-left.png', 0));
  expect(shareRight(await savedDisparity(demo))).toBeGreaterThan(0.93);
  const energy = await demo.figure('Energy');
  await demo.view.getByRole('switch', { name: 'Colour histogram term' }).uncheck();
  await demo.settle();
  expect(await demo.figure('Energy')).not.toBe(energy);

  await demo.choose('Slanted');
  await demo.settle();
  const occlusionPixels = async () => (await mapPixels(demo)).join().split(',255,45,85,255').length - 1;
  expect(await occlusionPixels()).toBeGreaterThan(150);
  await demo.view.getByRole('switch', { name: 'Boundary labels' }).uncheck();
  expect(await occlusionPixels()).toBe(0);

  await demo.choose('Auto');
  await pick(demo, open, views('both.png', 0, 1));
  const disparity = await savedDisparity(demo);
  expect(shareRight(disparity)).toBeGreaterThan(0.95);
  const png = await demo.save('16-bit PNG');
  expect(png.name).toBe('both-disparity.png');
  expect(decode(png.bytes).data.every((value, i) => Math.abs(value - 256 * disparity[i]) <= 1)).toBe(true);

  await fill(demo, 'Focal, px', 240);
  await demo.view.getByText('A guess. Enter the baseline for').waitFor();
  expect(await readingAt(demo, 0.55, 0.4)).not.toContain('depth');
  await fill(demo, 'Baseline, m', '0,1');
  expect(await readingAt(demo, 0.55, 0.4)).toMatch(/disparity (11\.9|12\.0)\d px · depth (1\.9|2\.0)\d m/);
  const ply = readPly((await demo.save('PLY')).bytes);
  expect(ply.count).toBe(width * height);
  expect(ply.point(45 * width + 90).position[2]).toBeCloseTo(2, 1);
  await demo.stage.press('Shift+ArrowLeft');
  expect(await demo.view.locator('output').textContent()).toMatch(/^x \d+, y \d+ · disparity/);

  await pick(demo, open, views('a.png', 0), outdoorFile('b.png'));
  expect(await demo.alert.textContent()).toContain('in common');
  expect(await savedDisparity(demo)).toEqual(disparity);
  await expectCloud(demo, width * height);

  await demo.choose('Disparity');
  await demo.button('Swap views').click();
  await demo.settle();
  await demo.view.getByText('the views may be swapped').waitFor();
  await demo.button('16-bit PNG').click();
  await demo.alert.getByText('PFM holds any').waitFor();
});

test('an outdoor pair in the wrong order is put right, and exported in every format', async () => {
  const demo = await openDemo();
  await demo.go('Stereo');
  await demo.choose('SGM');
  await demo.settle();
  // The sample's offset and centre must not pass to the pair with these.
  await fill(demo, 'Focal, px', outdoors.focal);
  await fill(demo, 'Baseline, m', outdoors.baseline);
  await demo.choose('Auto');
  await pick(demo, open, outdoorFile('a.png', outdoors.beside), outdoorFile('b.png'));
  await demo.view.getByText('opposite order to the files').waitFor();

  const disparity = await savedDisparity(demo);
  const matches = outdoors.trueMatches(outdoors.beside);
  const right = matches.filter(
    ([x1, y1, x2]) => Math.abs(disparity[y1 * outdoors.width + x1] - (x1 - x2)) <= 1,
  );
  expect(right.length / matches.length).toBeGreaterThan(0.97);
  const { data } = decode((await demo.save('16-bit PNG')).bytes);
  expect(data.every((value, i) => Math.abs(value - 256 * disparity[i]) <= 1)).toBe(true);
  const ply = readPly((await demo.save('PLY')).bytes);
  // The last point is on the ground, 1.5 m below the camera.
  expect(ply.point(ply.count - 100).position[1]).toBeCloseTo(1.5, 1);
});

test('hand-held photos and a 3D camera’s file give depth, and one photo is refused', async () => {
  const demo = await openDemo();
  await demo.go('Stereo');
  await pick(demo, open, outdoorFile('1.png', outdoors.handHeld), outdoorFile('2.png'));
  await demo.view.getByText('opposite order to the files. The photos were rectified.').waitFor();
  await demo.view.getByText('no true distances').waitFor();
  const [board, wall] = [await readingAt(demo, 0.33, 0.6), await readingAt(demo, 0.7, 0.45)].map((text) =>
    Number(/disparity ([\d.]+)/.exec(text)[1]),
  );
  expect(board - wall).toBeGreaterThan(20);

  const jpeg = (camera) => sharp(outdoorFile('', camera).buffer).jpeg({ quality: 95 }).toBuffer();
  const buffer = outdoors.toMpo(await jpeg(), await jpeg({ ...outdoors.beside, rows: 3, columns: 45 }));
  await pick(demo, open, { name: 'yard.mpo', mimeType: 'application/octet-stream', buffer });
  await demo.view.getByText(/^The right view was \d\.\d rows out of line/).waitFor();
  await demo.view.getByText('baseline, and offset').waitFor();
  expect(readPly((await demo.save('PLY')).bytes).count).toBeGreaterThan(
    0.7 * outdoors.width * outdoors.height,
  );

  await pick(demo, open, outdoorFile('one.png'));
  expect(await demo.alert.textContent()).toContain('nothing in common');
});
