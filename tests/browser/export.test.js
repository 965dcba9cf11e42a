import { decode } from 'fast-png';
import { fromCocoRle } from 'histocut';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { area, overlap } from '../package/scenes.js';
import { differences } from '../package/support.js';
import { aroundRed, discs, useDemo } from './demo.js';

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

  await demo.view.getByRole('switch').uncheck();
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
