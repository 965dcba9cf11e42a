import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { entries, root, runInNode } from './support.js';

test('both entries export the same names, and one error class', () => {
  const [[, direct], [, worker]] = entries;
  expect(Object.keys(worker)).toEqual(Object.keys(direct));
  expect(worker.HistocutError).toBe(direct.HistocutError);
});

test.each([
  ['histocut', '', ['browser/index.js']],
  ['histocut/worker', '', ['browser/worker.js', 'assets/thread.js']],
  ['histocut/worker', '-threads', ['browser/worker.js', 'assets/threads.js']],
])('%s with cutout%s.wasm is at most 800 kB, and 1,100 kB with every feature', (_, build, scripts) => {
  const sizeOf = (...files) =>
    files.reduce((sum, file) => sum + gzipSync(readFileSync(join(root, 'dist', file))).length, 0);
  const cutOut = sizeOf(`assets/cutout${build}.wasm`, 'browser/shared.js', ...scripts);
  expect(cutOut).toBeLessThanOrEqual(800_000);
  expect(cutOut + sizeOf(`assets/labelling${build}.wasm`, 'browser/png.js')).toBeLessThanOrEqual(1_100_000);
});

describe.each(entries)('%s', (entry) => {
  test('setAssetUrl says where the wasm is, and a failed load is tried again', async () => {
    const output = await runInNode(`
      import { cutout, setAssetUrl } from '${entry}';
      import { scene } from './tests/package/scenes.js';
      const { image, box } = scene();
      setAssetUrl((file) => 'nowhere/' + file);
      await cutout(image, { box }).catch((error) => console.log(error.code, error.message));
      setAssetUrl((file) => new URL(import.meta.resolve('histocut/assets/' + file)));
      console.log((await cutout(image, { box })).width);
    `);
    expect(output).toMatch(/^unsupported cutout.wasm could not be loaded.*nowhere\/cutout.wasm.*\n96\n$/);
  });
});
