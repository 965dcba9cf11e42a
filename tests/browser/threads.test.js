// Which build a page gets, and that all give Node's bytes.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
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

const threadsScript = (fault) => ({
  '/dist/assets/threads.js': `${fault};${readFileSync(join(root, 'dist/assets/threads.js'))}`,
});

test.each([
  ['there is no SharedArrayBuffer', {}, 'delete window.SharedArrayBuffer'],
  ['threads.js does not load', { '/dist/assets/threads.js': 'throw new Error()' }],
  ['the second wasm is missing', { '/dist/assets/labelling-threads.wasm': '' }],
  [
    'a second shared memory cannot be reserved',
    threadsScript(
      '{ let count = 0; WebAssembly.Memory = class extends WebAssembly.Memory { constructor(limits) { if (count++) throw new RangeError(); super(limits); } }; }',
    ),
  ],
  [
    'a helper traps',
    // Functions of three arguments are spared, so that it can wait, and traps only in a task.
    threadsScript(`WebAssembly.Instance = class extends WebAssembly.Instance { constructor(...args) { super(...args);
      const table = this.exports.__indirect_function_table; for (let i = 1; i < table.length; i++) if (table.get(i).length !== 3) table.set(i, null); } }`),
  ],
])('the plain build takes over on an isolated page when %s', async (_, pages, fault = '') => {
  const site = await serveFolder(root, { headers: isolation, pages: { '/index.html': '', ...pages } });
  const page = await browser.newPage();
  try {
    await page.goto(site.url);
    const sums =
      await page.evaluate(`${fault}; Promise.all([import('/dist/browser/worker.js'), import('/tests/package/threaded-calls.js')])
      .then(([api, { solveAll }]) => solveAll(api, 3))`);
    expect(sums).toEqual(expected);
    expect(site.requested).toContain('/dist/assets/labelling.wasm');
  } finally {
    await page.close();
    site.close();
  }
});
