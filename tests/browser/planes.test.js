import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { randomBytes } from '../package/scenes.js';
import { useDemo } from './demo.js';
import { expectCloud, fill, mapPixels, pick, pngFile, readingAt, readPly } from './depth-support.js';

const openDemo = useDemo();
const open = 'Open depth, and its photo';
const [width, height, focal] = [160, 120, 131.3];

/** A wall 3 m ahead and a floor 0.6 m below, in the TUM set's units. The top row has no depth. */
function room() {
  const random = randomBytes(5);
  const data = Uint16Array.from({ length: width * height }, (_, pixel) => {
    const down = (Math.floor(pixel / width) - (height - 1) / 2) / focal;
    return pixel < width ? 0 : 5000 * Math.min(3, down > 0 ? 0.6 / down : 3) + (random() >> 3) - 16;
  });
  return pngFile('room.png', { data, width, height, depth: 16, channels: 1 });
}

const photo = (columns, rows = height) =>
  pngFile('photo.png', {
    data: new Uint8Array(columns * rows).fill(90),
    width: columns,
    height: rows,
    channels: 1,
  });

test('the Planes view finds the planes of its sample and of a user’s frame, and exports them', async () => {
  const demo = await openDemo(null, { viewport: { width: 390, height: 800 }, colorScheme: 'dark' });
  const saved = async () => JSON.parse((await demo.save('Planes JSON')).bytes);
  await demo.go('Planes');
  await demo.settle();
  expect(await demo.page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  // The garage's floor.
  expect((await saved()).planes[0].normal[1]).toBeLessThan(-0.9);

  await pick(demo, open, photo(2 * width, 2 * height), room());
  expect((await saved()).cameraIsGuess).toBe(true);
  await demo.view.getByText('A guess.').waitFor();
  await demo.view.getByRole('combobox').selectOption('Kinect v1, TUM RGB-D files');
  await demo.settle();
  const { planes, intrinsics } = await saved();
  expect(intrinsics.fx).toBeCloseTo(focal);
  expect(planes.map(({ normal, offset }) => [...normal, offset])).toEqual(
    [
      [0, 0, -1, 3],
      [0, -1, 0, 0.6],
    ].map((plane) => plane.map((value) => expect.closeTo(value, 2))),
  );
  expect(await demo.view.getByRole('row').nth(2).textContent()).toContain('0.00, −1.00, 0.00');

  const labelFile = await demo.save('Label PNG');
  expect(labelFile.name).toBe('room-planes.png');
  const { data: labels, palette } = decode(labelFile.bytes);
  expect([1, 2].map((label) => labels.filter((value) => value === label).length)).toEqual(
    planes.map(({ pixels }) => pixels),
  );
  const ply = readPly((await demo.save('PLY')).bytes);
  expect(ply.count).toBe(width * (height - 1));
  const onFloor = ply.point(ply.count - width / 2);
  expect(onFloor.position[1]).toBeCloseTo(0.6, 2);
  expect(onFloor.colour).toEqual(palette[2]);

  await demo.button('Plane 2').press('Enter');
  const pixels = await mapPixels(demo);
  expect(labels.every((label, i) => (pixels[4 * i] !== 90) === (label === 2))).toBe(true);
  await demo.stage.scrollIntoViewIfNeeded();
  expect(await readingAt(demo, 0.5, 0.3)).toMatch(/depth 3\.00 m · plane 1/);

  for (const refused of [-1, '2,000']) {
    await fill(demo, 'Units a metre', refused);
    expect((await saved()).depthScale).toBe(5000);
  }
  await fill(demo, 'Units a metre', 1000);
  expect((await saved()).planes[0].offset).toBeCloseTo(15, 1);
  expect(await demo.view.getByRole('combobox').inputValue()).toBe('Custom');

  await pick(demo, open, photo(width));
  expect(await demo.alert.textContent()).toContain('8-bit');
  await pick(demo, 'Add a photo', photo(100));
  expect(await demo.alert.textContent()).toContain('100×120');
  expect(await demo.figure('Planes')).toBe('2');
  await expectCloud(demo, ply.count);
});

test('a camera is kept whenever it was entered, and is a guess until it is complete', async () => {
  const demo = await openDemo();
  const saved = async () => JSON.parse((await demo.save('Planes JSON')).bytes);
  await demo.go('Planes');
  await demo.settle();
  await fill(demo, 'fx', 140);
  await pick(demo, open, room());
  expect(await saved()).toMatchObject({ intrinsics: { fx: 140, cx: (width - 1) / 2 }, cameraIsGuess: true });
  expect(await readingAt(demo, 0.5, 0.3)).toContain(' m?');
  await fill(demo, 'Units a metre', 5000);

  await demo.button('Sample').click();
  await demo.settle();
  expect(await saved()).toMatchObject({ intrinsics: { fx: 994.978 }, depthScale: 1000 });
  await pick(demo, open, room());
  expect(await saved()).toMatchObject({ intrinsics: { fx: 140 }, depthScale: 5000, cameraIsGuess: false });

  // 385 at 640×480.
  await demo.view.getByRole('combobox').selectOption('RealSense D435, wide depth');
  await demo.settle();
  expect((await saved()).intrinsics.fx).toBeCloseTo(385 / 4, 0);
});
