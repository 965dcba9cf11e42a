import { decode } from 'fast-png';
import { fromCocoRle } from 'histocut';
import { expect, test } from 'vitest';
import { overlap } from '../package/scenes.js';
import { differences } from '../package/support.js';
import { discs, onGround, onRed, onYellow, useDemo } from './demo.js';

const openDemo = useDemo();
const only = (labels, label) => labels.map((value) => (value === label ? 255 : 0));

test('three painted labels are shown live, and exported at full size with their names', async () => {
  const photo = discs({ scale: 4 });
  const demo = await openDemo(photo);
  await demo.go('Segment');
  await demo.settle();
  await demo.draw('Paint background', onGround);
  expect(await demo.status.textContent()).toContain('at least two labels');
  await demo.draw('Paint object 1', onRed);
  await demo.button('Add a label').click();
  const name = '<i>"sun"</i> 1 n h';
  await demo.view.getByRole('textbox').last().selectText();
  await demo.page.keyboard.type(name);
  await demo.draw(`Paint ${name}`, onYellow);
  expect(await demo.status.textContent()).toContain('exports are solved at full size');
  const tints = [
    await demo.overlayAt(200, 280),
    await demo.overlayAt(120, 110),
    await demo.overlayAt(300, 120),
  ];
  expect(new Set(tints.map(String)).size).toBe(3);

  await demo.button(`Erase the strokes of ${name}`).click();
  await demo.go('Cut out');
  await demo.go('Segment');
  await demo.button('Undo').click();
  await demo.settle();

  const { data: labels, width, height, palette } = decode((await demo.save('Label PNG')).bytes);
  expect([width, height, palette.length]).toEqual([photo.width, photo.height, 4]);
  const { categories, annotations } = JSON.parse((await demo.save('COCO')).bytes);
  expect(categories.map((category) => category.name)).toEqual(['background', 'object 1', name]);
  expect(annotations.map((annotation) => annotation.category_id)).toEqual([1, 2, 3]);
  for (const { category_id: label, segmentation } of annotations) {
    expect(overlap(only(labels, label), only(photo.truth, label))).toBeGreaterThan(0.97);
    expect(differences((await fromCocoRle(segmentation)).mask, only(labels, label))).toBe(0);
  }
});

test('a sample shows its example labels at once', async () => {
  const demo = await openDemo();
  await demo.go('Segment');
  await demo.settle();
  const { data } = decode((await demo.save('Label PNG')).bytes);
  expect(new Set(data).size).toBe(await demo.view.getByRole('textbox').count());
});
