import { describe, expect, test } from 'vitest';
import { area, overlap } from '../package/scenes.js';
import { differences } from '../package/support.js';
import { aroundBoth, aroundRed, discs, onGround, onYellow, useDemo } from './demo.js';

const openDemo = useDemo();
const photo = discs();

test('every sample shows a cut at once, with its credit, time and energy', async () => {
  const demo = await openDemo();
  for (const name of ['Coffee', 'Astronaut', 'Cat', 'Rocket']) {
    await demo.button(name).click();
    await demo.view.getByText(new RegExp(`^${name} · .*(CC0|public domain)$`)).waitFor();
    await demo.settle();
    const mask = await demo.mask();
    expect(area(mask) / mask.length).toBeGreaterThan(0.015);
    expect(area(mask) / mask.length).toBeLessThan(0.9);
    expect(await demo.figure('Time')).toMatch(/\d m?s$/);
    expect(await demo.figure('Energy')).toMatch(/\d/);
  }
});

test('a box cuts, strokes correct, and the keys undo and redo exactly', async () => {
  const demo = await openDemo(photo);
  const subject = await demo.mask();
  await demo.draw('Box', aroundBoth);
  const boxed = await demo.mask();
  expect(overlap(boxed, photo.both)).toBeGreaterThan(0.98);
  expect((await demo.overlayAt(120, 150))[3]).toBe(0);
  expect((await demo.overlayAt(20, 20))[3]).toBeGreaterThan(100);

  await demo.draw('Background', onYellow);
  const corrected = await demo.mask();
  expect(overlap(corrected, photo.red)).toBeGreaterThan(0.98);
  expect((await demo.overlayAt(300, 120))[3]).toBeGreaterThan(100);

  await demo.page.keyboard.press('Control+z');
  expect(differences(await demo.mask(), boxed)).toBe(0);
  await demo.page.keyboard.press('Control+Shift+z');
  expect(differences(await demo.mask(), corrected)).toBe(0);
  await demo.button('Clear marks').click();
  await demo.settle();
  expect(differences(await demo.mask(), subject)).toBe(0);
  await demo.button('Undo').click();
  expect(differences(await demo.mask(), corrected)).toBe(0);

  await demo.draw('Object', onYellow);
  expect(overlap(await demo.mask(), photo.both)).toBeGreaterThan(0.95);
});

test('a photo opens with its subject cut, a tap picks another object, and a box replaces the tap', async () => {
  const demo = await openDemo(photo);
  const subject = await demo.mask();
  expect(Math.max(overlap(subject, photo.red), overlap(subject, photo.both))).toBeGreaterThan(0.97);
  const yellow = photo.both.map((value, i) => value ^ photo.red[i]);
  await demo.drag([300, 150]);
  expect(overlap(await demo.mask(), yellow)).toBeGreaterThan(0.97);
  await demo.drag(aroundRed);
  expect(overlap(await demo.mask(), photo.red)).toBeGreaterThan(0.97);
  await demo.button('Undo').click();
  await demo.button('Undo').click();
  expect(differences(await demo.mask(), subject)).toBe(0);
});

test('repainting only what changed gives the same picture as repainting everything', async () => {
  const demo = await openDemo(photo);
  await demo.draw('Box', aroundBoth);
  await demo.draw('Background', onYellow);
  const patched = await demo.layer('overlay');
  await demo.choose('Matte');
  await demo.settle();
  expect((await demo.layer('overlay')) === patched).toBe(false);
  await demo.choose('Overlay');
  await demo.settle();
  expect((await demo.layer('overlay')) === patched).toBe(true);
});

test('the cut-out and matte views hide the background', async () => {
  const demo = await openDemo(photo);
  await demo.draw('Box', aroundBoth);
  await demo.choose('Cut-out');
  await demo.choose('Colour');
  await demo.settle();
  expect(await demo.colourAt('photo', [20, 20])).toEqual([255, 255, 255, 255]);
  expect((await demo.colourAt('photo', [120, 150]))[2]).toBeLessThan(70);
  await demo.choose('Matte');
  await demo.draw('Background', onYellow);
  expect(await demo.colourAt('photo', [20, 20])).toEqual([0, 0, 0, 255]);
  expect(await demo.colourAt('photo', [120, 150])).toEqual([255, 255, 255, 255]);
  expect(await demo.colourAt('photo', [300, 120])).toEqual([0, 0, 0, 255]);
});

test('each published method cuts at once, and undo brings back the one before', async () => {
  const demo = await openDemo(photo);
  await demo.drag([120, 150]);
  for (const method of ['OneCut', 'GrabCut', 'FTR']) {
    await demo.choose(method);
    expect(overlap(await demo.mask(), photo.red)).toBeGreaterThan(0.95);
  }
  await demo.button('Undo').click();
  await demo.settle();
  expect(await demo.view.getByRole('radio', { name: 'GrabCut' }).isChecked()).toBe(true);
  expect(await demo.alert.isVisible()).toBe(false);
});

test('Erase changes the brushed pixels alone, and after Clear the tool is the one that the hint names', async () => {
  const demo = await openDemo(photo);
  await demo.draw('Box', aroundRed);
  const before = await demo.mask();
  await demo.draw('Erase', [120, 150]);
  const radius = 6 / (await demo.frame()).scale;
  expect(differences(await demo.mask(), before) / (Math.PI * radius ** 2)).toBeCloseTo(1, 0);
  await demo.button('Clear marks').click();
  await demo.settle();
  expect(await demo.status.textContent()).toBe('Tap an object, or drag a box around it.');
  await demo.drag(aroundRed);
  expect(differences(await demo.mask(), before)).toBe(0);
});

describe('nothing that was drawn is lost', () => {
  test('to a bad file, another photo, another method or another view', async () => {
    const demo = await openDemo(photo);
    await demo.draw('Box', aroundBoth);
    await demo.draw('Background', onYellow);
    const before = await demo.mask();

    const name = '<img src=x onerror=alert(1)>.jpg';
    await demo.open({ name, mimeType: 'image/jpeg', buffer: Buffer.from('not a photo') });
    expect(await demo.alert.textContent()).toContain(`“${name}” could not be opened`);
    expect(differences(await demo.mask(), before)).toBe(0);

    await demo.button('Cat').click();
    await demo.settle();
    await demo.button('discs.png').click();
    await demo.settle();
    await demo.choose('OneCut');
    await demo.go('Compare');
    await demo.go('Cut out');
    await demo.button('Undo').click();
    expect(differences(await demo.mask(), before)).toBe(0);
    await demo.button('Undo').click();
    expect(overlap(await demo.mask(), photo.both)).toBeGreaterThan(0.98);
  });

  test('to a cancel, or by drawing during a solve', async () => {
    const large = discs({ scale: 6 });
    const demo = await openDemo(large);
    const frame = await demo.frame();
    await demo.cancelNext();
    await demo.drag(aroundRed, frame);
    await demo.settle();
    expect(await demo.status.textContent()).toBe('Stopped. Your work is kept.');
    expect(await demo.stage.getAttribute('class')).toContain('outdated');
    await demo.button('Resume').click();
    await demo.page.keyboard.press('b');
    await demo.drag(onGround, frame);
    await demo.page.keyboard.press('o');
    await demo.drag(onYellow, frame);
    await demo.settle();
    expect(overlap(await demo.mask(), large.both)).toBeGreaterThan(0.98);
  });
});
