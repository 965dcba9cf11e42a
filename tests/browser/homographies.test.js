import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { follow, handHeld, width } from '../package/outdoors.js';
import { useDemo } from './demo.js';
import { mapPixels, outdoorFile, pick, readingAt } from './depth-support.js';

const openDemo = useDemo();

test('the Homographies view finds the planes between two photos, and exports them', async () => {
  const demo = await openDemo(null, { viewport: { width: 390, height: 800 } });
  await demo.go('Homographies');
  await demo.settle();
  expect(await demo.page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  expect(Number(await demo.figure('Planes'))).toBeGreaterThan(1);

  await pick(demo, 'Open two photos', outdoorFile('yard-2.png', handHeld), outdoorFile('yard-1.png'));
  expect(await demo.figure('Planes')).toBe('3');
  const { homographies, matches } = JSON.parse((await demo.save('JSON')).bytes);
  expect(matches).toHaveLength(Number((await demo.figure('Matches')).replace(',', '')));
  const { name, bytes } = await demo.save('Label PNG');
  expect(name).toBe('yard-1-homographies.png');
  // A point on the board, one on the wall and one on the ground.
  const labels = [
    [100, 150],
    [230, 110],
    [200, 210],
  ].map(([x, y]) => {
    const label = decode(bytes).data[y * width + x];
    const h = homographies[label - 1];
    expect((h[0] * x + h[1] * y + h[2]) / (h[6] * x + h[7] * y + h[8])).toBeCloseTo(
      follow(handHeld)(x, y).x,
      0,
    );
    return label;
  });
  expect(new Set(labels).size).toBe(3);
  await demo.stage.scrollIntoViewIfNeeded();
  expect(await readingAt(demo, 100 / 320, 150 / 240)).toContain(`plane ${labels[0]}`);

  const tinted = async () =>
    (await mapPixels(demo)).filter((red, i, all) => i % 4 === 0 && red !== all[i + 2]).length;
  await demo.choose('Matches');
  const all = await tinted();
  await demo.button('Plane 3').click();
  expect(await tinted()).toBeLessThan(all / 2);

  await pick(demo, 'Open two photos', outdoorFile('a.png'), outdoorFile('b.png', { seed: 1 }));
  await demo.view.getByText('no plane in common').waitFor();
  expect(await demo.button('JSON').isDisabled()).toBe(true);
});
