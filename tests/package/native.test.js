import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { createEditor, cutout, readImage } from 'histocut';
import { describe, expect, test } from 'vitest';
import { area, click, scene } from './scenes.js';
import { differences, root } from './support.js';

const methods = ['auto', 'onecut', 'grabcut', 'ftr'];

function nativeMask({ data, width, height }, method, { box, marks = new Uint8Array() }) {
  const args = [width, height, method, ...(box ? [box.x, box.y, box.width, box.height] : [])];
  const input = Buffer.concat([new Uint8Array(data), marks]);
  return execFileSync(join(root, 'build/native/tests/native/native_cutout'), args, {
    input,
    maxBuffer: Infinity,
  });
}

const coffee = await readImage(join(root, 'web/src/photo/samples/coffee.webp'));
// Heavy noise leaves many pixels nearly tied, where any difference in arithmetic would show.
const cases = [
  ['a noisy scene', scene({ width: 240, height: 180, noise: 170 })],
  ['a photo', { image: coffee, box: { x: 68, y: 10, width: 420, height: 384 } }],
];

describe.each(cases)('on %s the wasm gives the native mask', (_, { image, box }) => {
  const { width, height } = image;

  test.each(methods)('for %s from a box', async (method) => {
    const { mask } = await cutout(image, { box, method });
    expect(differences(mask, nativeMask(image, methods.indexOf(method), { box }))).toBe(0);
    if (method === 'auto') expect(area(mask)).toBeGreaterThan(0);
  });

  test.each(methods)('for %s from marks', async (method) => {
    const marks = new Uint8Array(width * height).fill(1, 0, 8 * width);
    for (let y = height >> 2; y < height * 0.7; y++)
      marks.fill(2, y * width + (width >> 1) - 8, y * width + (width >> 1) + 8);
    const { mask } = await cutout(image, { marks, method });
    expect(differences(mask, nativeMask(image, methods.indexOf(method), { marks }))).toBe(0);
  });

  test('in the editor', async () => {
    const editor = await createEditor(image);
    await editor.setBox(box);
    await editor.addStroke(click(1, width / 2, height / 2, 3));
    expect(differences(editor.mask, nativeMask(image, 'editor', { box }))).toBe(0);
  });
});

test('a photo that is solved coarse to fine gives the native mask', async () => {
  const { image, box } = scene({ width: 2000, height: 1400, noise: 120 });
  expect(differences((await cutout(image, { box })).mask, nativeMask(image, 0, { box }))).toBe(0);
});
