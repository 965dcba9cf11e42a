import { getEventListeners } from 'node:events';
import { describe, expect, test } from 'vitest';
import { scene } from './scenes.js';
import { entries, runInNode } from './support.js';

const { image, box } = scene();
const reason = new Error('no longer wanted');

describe.each(entries)('%s', (_, { cutout }) => {
  test.each(['auto', 'onecut', 'grabcut', 'ftr'])('the progress of %s rises to 1', async (method) => {
    const fractions = [];
    await cutout(image, { box, method, onProgress: (fraction) => fractions.push(fraction) });
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(fractions[0]).toBeGreaterThanOrEqual(0);
    expect(fractions.at(-1)).toBe(1);
  });

  test('an abort before the start rejects with its reason', async () => {
    await expect(cutout(image, { box, signal: AbortSignal.abort(reason) })).rejects.toBe(reason);
    const controller = new AbortController();
    const pending = cutout(image, { box, signal: controller.signal });
    controller.abort();
    await expect(pending).rejects.toMatchObject({ name: 'AbortError' });
  });

  test('an abort during a call silences it, and the calls behind it carry on', async () => {
    const expected = await cutout(image, { box });
    const large = scene({ width: 900, height: 700, noise: 90 });
    const controller = new AbortController();
    let reports = 0;
    const onProgress = () => {
      reports++;
      controller.abort(reason);
    };
    const aborted = cutout(large.image, {
      box: large.box,
      method: 'ftr',
      signal: controller.signal,
      onProgress,
    });
    const behind = cutout(image, { box });
    await expect(aborted).rejects.toBe(reason);
    expect(await behind).toEqual(expected);
    expect(reports).toBe(1);
  });

  test('an error in onProgress rejects the call', async () => {
    const expected = await cutout(image, { box });
    const onProgress = () => {
      throw reason;
    };
    await expect(cutout(image, { box, onProgress })).rejects.toBe(reason);
    expect(await cutout(image, { box })).toEqual(expected);
  });

  test('onProgress may make calls of its own', async () => {
    const other = scene({ width: 300, height: 200, seed: 2 });
    let inner;
    const outer = await cutout(image, {
      box,
      onProgress: () => (inner ??= cutout(other.image, { box: other.box })),
    });
    expect(outer).toEqual(await cutout(image, { box }));
    expect(await inner).toEqual(await cutout(other.image, { box: other.box }));
  });

  test('overlapping calls each get their own result, even among failures', async () => {
    const scenes = Array.from({ length: 12 }, (_, seed) => scene({ width: 40 + 8 * seed, seed }));
    const solve = (each, index) =>
      cutout(each.image, index % 4 ? { box: each.box } : {}).catch((error) => error.code);
    const together = await Promise.all(scenes.map(solve));
    for (const [index, each] of scenes.entries()) expect(together[index]).toEqual(await solve(each, index));
  });

  test('a call leaves no listener on its signal', async () => {
    const { signal } = new AbortController();
    await cutout(image, { box, signal });
    await cutout(image, { signal }).catch(() => {});
    expect(getEventListeners(signal, 'abort')).toEqual([]);
  });
});

test('the worker keeps the process alive while it works, and no longer', async () => {
  const output = await runInNode(`
    import { createEditor, cutout } from 'histocut/worker';
    import { scene } from './tests/package/scenes.js';
    const { image, box } = scene();
    globalThis.leftOpen = await createEditor(image);
    cutout(image, { box }).then(({ width }) => console.log(width));
  `);
  expect(output).toBe('96\n');
});

test('without shared memory an abort ends the worker, and open editors come back as they were', async () => {
  const output = await runInNode(`
    import assert from 'node:assert/strict';
    import { createEditor, cutout } from 'histocut/worker';
    import { click, scene } from './tests/package/scenes.js';
    globalThis.SharedArrayBuffer = ArrayBuffer;
    let threads = 0;
    process.on('worker', () => threads++);

    const { image, box } = scene();
    const editor = await createEditor(image, { box });
    const masks = [editor.mask.slice()];
    for (const stroke of [click(1, 40, 30, 4), click(2, 10, 10, 4)]) {
      await editor.addStroke(stroke);
      masks.push(editor.mask.slice());
    }
    await editor.undo();

    const slow = scene({ width: 2000, height: 1500, noise: 150 });
    const controller = new AbortController();
    const options = { box: slow.box, method: 'ftr', signal: controller.signal, onProgress: () => controller.abort() };
    await assert.rejects(cutout(slow.image, options), { name: 'AbortError' });

    for (const [step, state] of [['redo', 2], ['undo', 1], ['undo', 0], ['redo', 1]]) {
      await editor[step]();
      assert.deepEqual(editor.mask, masks[state]);
    }
    console.log(threads);
  `);
  expect(output).toBe('2\n');
});
