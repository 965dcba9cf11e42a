import { readFile } from 'node:fs/promises';
import { decode } from 'fast-png';
import { fromCocoRle } from 'histocut';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { area, overlap } from '../package/scenes.js';
import { differences } from '../package/support.js';
import { aroundBoth, aroundRed, discs, useDemo } from './demo.js';

const openDemo = useDemo();

test('every export is of the same mask, at the full size of a photo larger than the screen', async () => {
  const photo = discs({ scale: 4, name: 'my "best" photo.v2.PNG' });
  const { width, height } = photo;
  const demo = await openDemo(photo);
  await demo.draw('Box', aroundRed);

  const maskFile = await demo.save('Mask');
  expect(maskFile.name).toMatch(/^my .best. photo\.v2-mask\.png$/);
  const { data: mask, ...format } = decode(maskFile.bytes);
  expect(format).toMatchObject({ width, height, channels: 1, depth: 8 });
  expect(new Set(mask)).toEqual(new Set([0, 255]));
  expect(overlap(mask, photo.red)).toBeGreaterThan(0.99);

  const soft = decode((await demo.save('Cut-out PNG')).bytes);
  const opaque = mask.map((_, i) => (soft.data[4 * i + 3] > 127 ? 255 : 0));
  expect(overlap(opaque, mask)).toBeGreaterThan(0.99);

  await demo.view.getByRole('switch', { name: 'Soft edges' }).uncheck();
  const hard = decode((await demo.save('Cut-out PNG')).bytes);
  const expected = hard.data.map((_, i) => mask[i >> 2] && (i % 4 === 3 ? 255 : photo.data[i - (i >> 2)]));
  expect(differences(hard.data, expected)).toBe(0);

  const outline = await sharp((await demo.save('SVG')).bytes)
    .extractChannel('alpha')
    .raw()
    .toBuffer();
  expect(outline.length).toBe(mask.length);
  expect(
    overlap(
      outline.map((alpha) => alpha >> 7),
      mask,
    ),
  ).toBeGreaterThan(0.99);

  const { images, categories, annotations } = JSON.parse((await demo.save('COCO')).bytes);
  expect(images).toEqual([{ id: 1, file_name: photo.file.name, width, height }]);
  expect(annotations).toMatchObject([{ image_id: 1, category_id: categories[0].id, area: area(mask) }]);
  expect(differences((await fromCocoRle(annotations[0].segmentation)).mask, mask)).toBe(0);
  annotations[0].bbox.forEach((value, i) =>
    expect(Math.abs(value - [200, 320, 560, 560][i])).toBeLessThan(4),
  );
});

test('an export is of the moment that it was asked for, with marks that were cancelled', async () => {
  const photo = discs({ scale: 5 });
  const demo = await openDemo(photo);
  await demo.cancelNext();
  await demo.drag(aroundRed);
  const download = demo.page.waitForEvent('download');
  const buttons = await Promise.all(
    ['Mask', 'Clear marks', 'Cat'].map((name) => demo.button(name).elementHandle()),
  );
  await demo.page.evaluate((all) => all.forEach((button) => button.click()), buttons);
  expect((await download).suggestedFilename()).toBe('discs-mask.png');
  expect(overlap(decode(await readFile(await (await download).path())).data, photo.red)).toBeGreaterThan(
    0.99,
  );
});

test('a double click saves one file, and an empty mask none', async () => {
  const demo = await openDemo(discs());
  const names = [];
  demo.page.on('download', (download) => names.push(download.suggestedFilename()));
  await demo.button('Mask').dblclick();
  await demo.settle();
  await demo.save('SVG');
  await demo.go('Segment');
  await demo.settle();
  await demo.button('Label PNG').click();
  await expect.poll(() => demo.alert.textContent()).toContain('the file would be blank');
  expect(names).toEqual(['discs-mask.png', 'discs-outline.svg']);
});

test('the picture is cropped, padded and outlined as the panel says, in a PNG and a JPEG', async () => {
  const demo = await openDemo(discs());
  await demo.draw('Box', aroundBoth);
  await demo.view.getByRole('switch', { name: 'Soft edges' }).uncheck();
  await demo.view.getByRole('switch', { name: 'Crop' }).check();
  await demo.view.getByRole('slider', { name: 'Padding' }).fill('50');
  await demo.view.getByRole('slider', { name: 'Outline' }).fill('25');
  const { data, width, height } = decode((await demo.save('Cut-out PNG')).bytes);
  expect([width, height]).toEqual([300 + 2 * 30, 140 + 2 * 30]);
  const at = (x) => [...data.subarray(4 * (100 * width + x)).slice(0, 4)];
  expect([at(15), at(25)]).toEqual([
    [0, 0, 0, 0],
    [255, 255, 255, 255],
  ]);
  const jpeg = await sharp((await demo.save('JPEG')).bytes)
    .raw()
    .toBuffer({ resolveWithObject: true });
  expect([jpeg.info.width, jpeg.info.height, jpeg.data[0]]).toEqual([width, height, 255]);
});
