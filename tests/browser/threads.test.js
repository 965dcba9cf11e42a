// Which build a page gets, and that all give Node's bytes.
import * as node from 'histocut';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { isolation, launchChromium, serveFolder } from '../package/static-site.js';
import { root } from '../package/support.js';
import { solveAll } from '../package/threaded-calls.js';

let browser, expected;
beforeAll(async () => {
  browser = await launchChromium();
  expected = await solveAll(node, 1);
});
afterAll(() => browser?.close());

const oneThread = ['cutout.wasm', 'labelling.wasm'];

test.each([
  [
    'worker',
    'an isolated',
    isolation,
    ['cutout-threads.wasm', 'labelling-threads.wasm', 'threads.js'],
    2 * 2 + 1,
  ],
  ['worker', 'a plain', {}, [...oneThread, 'thread.js'], 1],
  ['index', 'an isolated', isolation, oneThread, 0],
])('%s.js on %s page', async (entry, _, headers, files, workers) => {
  const site = await serveFolder(root, { headers, pages: { '/index.html': '' } });
  const page = await browser.newPage();
  try {
    await page.goto(site.url);
    const sums =
      await page.evaluate(`Promise.all([import('/dist/browser/${entry}.js'), import('/tests/package/threaded-calls.js')])
      .then(([api, { solveAll }]) => solveAll(api, 3))`);
    expect(sums).toEqual(expected);
    const assets = site.requested
      .filter((path) => path.startsWith('/dist/assets/'))
      .map((path) => path.split('/').at(-1));
    expect([...new Set(assets)].sort()).toEqual(files);
    expect(page.workers().length).toBe(workers);
  } finally {
    await page.close();
    site.close();
  }
});
