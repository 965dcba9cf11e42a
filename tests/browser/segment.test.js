import { decode } from 'fast-png';
import { fromCocoRle } from 'histocut';
import { expect, test } from 'vitest';
import { overlap } from '../package/scenes.js';
import { differences } from '../package/support.js';
import { discs, onGround, onRed, onYellow, useDemo } from './demo.js';

const openDemo = useDemo();
const only = (labels, label) => labels.map((value) => (value === label ? 255 : 0));

const names = (demo) =>
  demo.view
    .getByRole('textbox', { name: 'Name of label' })
    .evaluateAll((all) => all.map(({ value }) => value));

test('labels are shown as they are drawn, and exported with their names', async () => {
  const photo = discs({ scale: 4 });
  const demo = await openDemo(photo);
  await demo.go('Segment');
  await demo.settle();
  await demo.draw('Object', onRed);
  await demo.button('Add a label').click();
  const name = '<i>"sun"</i> 1 n h';
  await demo.page.keyboard.type(name);
  await demo.drag(onYellow);
  await demo.draw('Background', onGround);
  const tints = [
    await demo.overlayAt(200, 280),
    await demo.overlayAt(120, 110),
    await demo.overlayAt(300, 120),
  ];
  expect(new Set(tints.map(String)).size).toBe(3);

  await demo.button(`Remove ${name}`).click();
  await demo.settle();
  expect([await names(demo), await demo.overlayAt(300, 120)]).toEqual([['object 1'], tints[0]]);
  await demo.go('Cut out');
  await demo.go('Segment');
  await demo.button('Undo').click();
  await demo.settle();

  const { data: labels, width, height, palette } = decode((await demo.save('Label PNG')).bytes);
  expect([width, height, palette.length]).toEqual([photo.width, photo.height, 3]);
  const { categories, annotations } = JSON.parse((await demo.save('COCO')).bytes);
  expect(categories.map((category) => category.name)).toEqual(['object 1', name]);
  expect(annotations.map((annotation) => annotation.category_id)).toEqual([1, 2]);
  for (const { category_id: label, segmentation } of annotations) {
    expect(overlap(only(labels, label), only(photo.truth, label + 1))).toBeGreaterThan(0.97);
    expect(differences((await fromCocoRle(segmentation)).mask, only(labels, label))).toBe(0);
  }
});

test('blank and equal names are refused, and names carry to the next photo', async () => {
  const demo = await openDemo(discs());
  await demo.go('Segment');
  await demo.settle();
  await demo.page.keyboard.press('n');
  await demo.page.keyboard.type('sun\n');
  for (const [typed, message] of [
    [' ', 'is blank'],
    ['sun ', "already named 'sun'"],
  ]) {
    await demo.view.getByRole('textbox').first().fill(typed);
    await demo.page.keyboard.press('Enter');
    await demo.settle();
    expect(await demo.status.textContent()).toContain(message);
    expect(await names(demo)).toEqual(['object 1', 'sun']);
  }
  await demo.open(discs({ name: 'next.png' }).file);
  expect(await names(demo)).toEqual(['object 1', 'sun']);
});

test('a sample shows its example labels at once', async () => {
  const demo = await openDemo();
  await demo.go('Segment');
  await demo.settle();
  const { data } = decode((await demo.save('Label PNG')).bytes);
  expect(new Set(data).size).toBe(1 + (await names(demo)).length);
});
