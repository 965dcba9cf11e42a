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

describe.each([
  ['histocut', ['browser/index.js']],
  ['histocut/worker', ['browser/worker.js', 'assets/thread.js']],
])('%s', (entry, scripts) => {
  test('a page that only cuts out downloads at most 150 kB', () => {
    const files = ['assets/cutout.wasm', 'browser/shared.js', ...scripts];
    const sizes = files.map((file) => gzipSync(readFileSync(join(root, 'dist', file))).length);
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(150_000);
  });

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
