import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { differences } from '../package/support.js';
import { aroundBoth, aroundRed, discs, onYellow, useDemo } from './demo.js';

const openDemo = useDemo();

/** Calls a method of the page's store, once the page's own writes have ended. */
const inStore = (demo, method, ...values) =>
  demo.page.evaluate(
    async ([name, given]) => {
      const answer = (request) =>
        new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const database = await answer(indexedDB.open('histocut'));
      const store = database.transaction('version-1', 'readwrite').objectStore('version-1');
      return answer(store[name](...given));
    },
    [method, values],
  );

test('after a reload the photo, its marks, its history and its names are back', async () => {
  const demo = await openDemo(discs());
  await demo.draw('Box', aroundBoth);
  const boxed = await demo.mask();
  await demo.draw('Background', onYellow);
  const [corrected, marks] = [await demo.mask(), await demo.layer('marks')];
  await demo.go('Segment');
  await demo.settle();
  await demo.view.getByRole('textbox').fill('rouge, 赤');
  await demo.draw('Box', aroundRed);
  const labels = decode((await demo.save('Label PNG')).bytes).data;

  await demo.reload();
  expect(await demo.view.getByRole('textbox').inputValue()).toBe('rouge, 赤');
  expect(differences(decode((await demo.save('Label PNG')).bytes).data, labels)).toBe(0);
  await demo.go('Cut out');
  await demo.settle();
  expect(differences(await demo.mask(), corrected)).toBe(0);
  expect((await demo.layer('marks')) === marks).toBe(true);
  await demo.button('Undo').click();
  expect(differences(await demo.mask(), boxed)).toBe(0);
});

test('a photo is removed with its work, and so is everything', async () => {
  const demo = await openDemo(discs());
  demo.page.on('dialog', (dialog) => dialog.accept());
  await demo.draw('Box', aroundRed);
  await demo.open(discs({ name: 'second.png' }).file);
  await demo.draw('Box', aroundRed);
  const parts = async () => (await inStore(demo, 'getAllKeys')).map((key) => key.split('/')[0]);
  await demo.button('Remove this photo').click();
  await demo.view.getByText('discs.png · 400 × 300').waitFor();
  expect(await parts()).toEqual(['current', 'cutout', 'file', 'photo']);
  await demo.button('Remove all').click();
  await demo.view.getByText(/^Astronaut · /).waitFor();
  await demo.reload();
  expect([await parts(), await demo.button('discs.png').count()]).toEqual([['current'], 0]);
});

test('work from a newer release is refused, and never written over', async () => {
  const demo = await openDemo();
  const newer = { format: 'histocut-edit', version: 2 };
  await inStore(demo, 'put', newer, 'cutout/Astronaut');
  await demo.reload();
  expect(await demo.alert.textContent()).toContain('needs a newer histocut');
  await demo.draw('Box', aroundRed);
  expect(await inStore(demo, 'get', 'cutout/Astronaut')).toEqual(newer);
});

test('work that another tab has stored meanwhile is not written over', async () => {
  const demo = await openDemo();
  await demo.draw('Box', aroundRed);
  await expect.poll(() => inStore(demo, 'count', 'cutout/Astronaut')).toBe(1);
  const theirs = { ...(await inStore(demo, 'get', 'cutout/Astronaut')), checksum: 1 };
  await inStore(demo, 'put', theirs, 'cutout/Astronaut');
  await demo.draw('Box', aroundBoth);
  await expect.poll(() => demo.alert.textContent()).toContain('in another tab');
  expect(await inStore(demo, 'get', 'cutout/Astronaut')).toEqual(theirs);
});

test('a photo past the limit is refused by its size, and the open one stays', async () => {
  const photo = discs();
  const demo = await openDemo(photo);
  const buffer = Buffer.from(photo.file.buffer);
  buffer.writeUInt32BE(18_000, 16);
  buffer.writeUInt32BE(12_000, 20);
  await demo.open({ ...photo.file, name: 'huge.png', buffer });
  await expect
    .poll(() => demo.alert.textContent())
    .toContain('18000 × 12000, or 216 megapixels. Reduce it to 120');
  expect(await demo.button('discs.png').getAttribute('aria-pressed')).toBe('true');
  expect(await demo.button('huge.png').count()).toBe(0);
});
