// Model fitting through the package in Chromium, without the demo.
import { join } from 'node:path';
import { encode } from 'fast-png';
import { fitHomographies, fitPlanes } from 'histocut';
import { expect, onTestFinished, test } from 'vitest';
import { matchScene, room } from '../package/fit-scenes.js';
import { launchChromium, serveFolder } from '../package/static-site.js';
import { differences } from '../package/support.js';

test("a browser reads 16 bits, loads the decoder only then, and gives Node's models", async () => {
  const script = "import * as histocut from '/dist/browser/worker.js'; window.histocut = histocut;";
  const site = await serveFolder(join(import.meta.dirname, '../..'), {
    pages: { '/index.html': `<script type="module">${script}</script>` },
  });
  onTestFinished(() => site.close());
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  const hasDecoder = () => requests.some((url) => url.endsWith('/png.js'));
  await page.goto(site.url);

  const { matches } = matchScene();
  const found = await page.evaluate((values) => window.histocut.fitHomographies(values), matches);
  expect(found).toEqual(await fitHomographies(matches));
  expect(hasDecoder()).toBe(false);

  const { depth, options } = room();
  const { data, result } = await page.evaluate(
    async ([png, given]) => {
      const read = await window.histocut.readDepth(new Blob([png]));
      return { data: read.data, result: await window.histocut.fitPlanes(read, given) };
    },
    [encode({ ...depth, depth: 16, channels: 1 }), options],
  );
  const expected = await fitPlanes(depth, options);
  expect([hasDecoder(), differences(data, depth.data), differences(result.labels, expected.labels)]).toEqual([
    true,
    0,
    0,
  ]);
  expect([result.planes, result.energy]).toEqual([expected.planes, expected.energy]);
});
