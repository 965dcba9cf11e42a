import { cutout, evaluateEnergy } from 'histocut';
import { expect, test } from 'vitest';
import { aroundRed, discs, useDemo } from './demo.js';

const openDemo = useDemo();
const photo = discs();
const methods = { onecut: 'OneCut', grabcut: 'GrabCut', ftr: 'FTR' };
const number = (text) => Number(text.replaceAll(',', '').replace('−', '-'));

test("the cards and the plot show the library's energies for the editor's marks", async () => {
  const demo = await openDemo(photo);
  await demo.draw('Box', aroundRed);
  await demo.go('Compare');
  await demo.choose('5');
  await demo.settle();

  const plot = demo.view.getByRole('figure').first();
  const surface = plot.locator('.u-over');
  const { width } = await surface.boundingBox();
  // On the logarithmic axis, 5 is halfway between 0.5 and 50.
  await surface.hover({ position: { x: width / 2, y: 20 } });

  const options = { box: { x: 35, y: 65, width: 170, height: 170 }, smoothness: 5 };
  for (const [method, label] of Object.entries(methods)) {
    const result = await cutout(photo, { ...options, method });
    const score = await evaluateEnergy(photo, result, { ...options, method: 'grabcut' });
    const card = demo.view.getByRole('article', { name: label });
    const shown = await demo.figure('GrabCut energy', card);
    expect(number(shown)).toBeCloseTo(score.total, 0);
    expect(number(await demo.figure('Own energy', card))).toBeCloseTo(result.energy.total, 0);
    expect(await demo.figure('Time', card)).toMatch(/\d m?s$/);
    await expect.poll(() => plot.getByRole('row', { name: label }).textContent()).toContain(shown);
  }
  expect((await demo.overlayAt(120, 150))[3]).toBe(0);
  expect((await demo.overlayAt(300, 150))[3]).toBeGreaterThan(100);
});

test('with no box it makes one around the default cut, and it says when it has reduced the photo', async () => {
  const demo = await openDemo(discs({ scale: 3 }));
  await demo.go('Compare');
  await demo.settle();
  expect((await demo.overlayAt(120, 110))[3]).toBe(0);
  expect((await demo.overlayAt(20, 20))[3]).toBeGreaterThan(100);
  await demo.draw('Box', aroundRed);
  expect(await demo.status.textContent()).toMatch(/reduced to \d+ × \d+/);
  expect((await demo.overlayAt(120, 110))[3]).toBe(0);
  expect((await demo.overlayAt(300, 150))[3]).toBeGreaterThan(100);
  expect(await demo.alert.isVisible()).toBe(false);
});
