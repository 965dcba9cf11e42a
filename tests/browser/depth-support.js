// What the tests of the Stereo, Planes and Homographies views share.
import { encode } from 'fast-png';
import { expect } from 'vitest';
import { photo } from '../package/outdoors.js';

export function pngFile(name, image) {
  return { name, mimeType: 'image/png', buffer: Buffer.from(encode(image)) };
}

export const outdoorFile = (name, camera) => pngFile(name, { ...photo(camera), channels: 4 });

export async function pick(demo, button, ...files) {
  const chooser = demo.page.waitForEvent('filechooser');
  await demo.button(button).click();
  await (await chooser).setFiles(files);
  await demo.settle();
}

export async function fill(demo, label, value) {
  const field = demo.view.getByLabel(label, { exact: true });
  await field.fill(String(value));
  await field.press('Enter');
  await demo.settle();
}

/** What the view says of the point at these fractions of the picture. */
export async function readingAt(demo, across, down) {
  const { x, y, width, height } = await demo.view.locator('.map canvas').boundingBox();
  await demo.page.mouse.move(x + across * width, y + down * height);
  return demo.view.locator('output').textContent();
}

export function mapPixels(demo) {
  return demo.view
    .locator('.map canvas')
    .evaluate((canvas) => [...canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data]);
}

export function readPly(bytes) {
  const start = bytes.indexOf('end_header\n') + 11;
  const count = Number(/element vertex (\d+)/.exec(bytes.toString('latin1', 0, start))[1]);
  expect(bytes.length).toBe(start + 15 * count);
  const point = (index) => ({
    position: [0, 4, 8].map((at) => bytes.readFloatLE(start + 15 * index + at)),
    colour: [12, 13, 14].map((at) => bytes[start + 15 * index + at]),
  });
  return { count, point };
}

/** The 3D view turns with the keys where there is WebGL, and says why not elsewhere. */
export async function expectCloud(demo, points) {
  await demo.choose('3D');
  if (!(await demo.page.evaluate(() => Boolean(new OffscreenCanvas(1, 1).getContext('webgl2'))))) {
    await demo.view.getByText('this browser has no WebGL').waitFor();
    return;
  }
  await demo.view.getByText(`${points.toLocaleString('en')} points`).waitFor();
  const cloud = demo.view.getByRole('application', { name: 'The point cloud' });
  await cloud.press('ArrowUp');
  const before = await cloud.screenshot();
  await cloud.press('Shift+ArrowLeft');
  expect((await cloud.screenshot()).equals(before)).toBe(false);
}
