// The package's own behaviour in Chromium, without the demo.
import { join } from 'node:path';
import { encode } from 'fast-png';
import puppeteer from 'puppeteer-core';
import { afterAll, onTestFinished, beforeAll, describe, expect, test } from 'vitest';
import { brokenFiles, colourError, files, height, width } from '../package/image-files.js';
import { scene } from '../package/scenes.js';
import { launchChromium, serveFolder } from '../package/static-site.js';
import { differences, entries } from '../package/support.js';

let browser, site, page;
beforeAll(async () => {
  site = await serveFolder(join(import.meta.dirname, '../..'), {
    pages: {
      '/index.html': `<script type="module">
        import * as direct from '/dist/browser/index.js';
        import * as worker from '/dist/browser/worker.js';
        import * as scenes from '/tests/package/scenes.js';
        Object.assign(window, { direct, worker, scenes });
      </script>`,
    },
  });
  browser = await launchChromium();
  page = await browser.newPage();
  await page.goto(site.url);
});
afterAll(async () => {
  await browser?.close();
  site.close();
});

test.each(['direct', 'worker'])("the %s entry takes ImageData and gives Node's mask", async (entry) => {
  const { image, box } = scene({ noise: 170 });
  const expected = await entries[0][1].cutout(image, { box });
  const { mask, energy, kind } = await page.evaluate(async (name) => {
    const { image, box } = window.scenes.scene({ noise: 170 });
    const imageData = new ImageData(Uint8ClampedArray.from(image.data), image.width);
    const result = await window[name].cutout(imageData, { box: DOMRect.fromRect(box) });
    return { ...result, kind: window[name].applyMask(imageData, result).constructor.name };
  }, entry);
  expect([differences(mask, expected.mask), energy, kind]).toEqual([0, expected.energy, 'ImageData']);
});

test('an abort needs no cross-origin isolation, and the editor survives it', async () => {
  const outcome = await page.evaluate(async () => {
    const { click, scene } = window.scenes;
    const { image, box } = scene();
    const editor = await window.worker.createEditor(image, { box });
    const before = String(editor.mask);
    await editor.addStroke(click(1, 40, 30, 4));

    const slow = scene({ width: 2000, height: 1500, noise: 150 });
    const controller = new AbortController();
    const options = {
      box: slow.box,
      method: 'ftr',
      signal: controller.signal,
      onProgress: () => controller.abort(),
    };
    const error = await window.worker.cutout(slow.image, options).catch(({ name }) => name);
    const { changed } = await editor.undo();
    return [crossOriginIsolated, error, changed !== null, String(editor.mask) === before];
  });
  expect(outcome).toEqual([false, 'AbortError', true, true]);
});

describe('readImage', () => {
  test.each(files)('a %s comes upright, in sRGB', async (_, bytes) => {
    const image = await page.evaluate(async (contents) => {
      const { data, width, height } = await window.direct.readImage(contents);
      return { data, width, height };
    }, new Uint8Array(bytes));
    expect([image.width, image.height]).toEqual([width, height]);
    expect(colourError(image.data)).toBeLessThan(6);
  });

  test('a Blob, an <img> that is still loading, a canvas and a video frame give the same pixels', async () => {
    const distinct = await page.evaluate(async (contents) => {
      const blob = new Blob([contents]);
      const canvas = Object.assign(document.createElement('canvas'), { width: 48, height: 32 });
      canvas.getContext('2d').drawImage(await createImageBitmap(blob), 0, 0);
      const img = Object.assign(new Image(10, 10), { src: URL.createObjectURL(blob) });
      const sources = [img, blob, contents.buffer, canvas, new VideoFrame(canvas, { timestamp: 0 })];
      const images = await Promise.all(sources.map(window.direct.readImage));
      return new Set(images.map(({ data }) => String(data))).size;
    }, new Uint8Array(files[0][1]));
    expect(distinct).toBe(1);
  });

  test('a PNG that uses 12 of its 16 bits looks as in 8', async () => {
    const file = encode({ data: Uint16Array.of(0, 1606, 4095), width: 3, height: 1, depth: 16, channels: 1 });
    const pixels = await page.evaluate(
      async (contents) => [...(await window.direct.readImage(contents)).data],
      file,
    );
    expect(pixels).toEqual([0, 100, 255].flatMap((grey) => [grey, grey, grey, 255]));
  });

  test('Firefox, when it resists fingerprinting, gives the pixels or says what to do', async () => {
    const extraPrefsFirefox = { 'privacy.resistFingerprinting': true };
    const firefox = await puppeteer.launch({
      browser: 'firefox',
      executablePath: process.env.FIREFOX,
      extraPrefsFirefox,
    });
    onTestFinished(() => firefox.close());
    const tab = await firefox.newPage();
    await tab.goto(page.url());
    const file = encode({ data: Uint8Array.of(10, 20, 30), width: 1, height: 1, channels: 3 });
    const outcome =
      await tab.evaluate(`import('/dist/browser/index.js').then(({ readImage }) => readImage(Uint8Array.of(${file})))
      .then(({ data }) => String(data), (error) => error.code + ' ' + error.message)`);
    expect(outcome).toMatch(/^10,20,30,255$|^unsupported .*resistFingerprinting/);
  });

  test.each(brokenFiles)('%s is refused by name', async (name, bytes) => {
    const outcome = await page.evaluate(
      (file) =>
        window.direct.readImage(new File(...file)).then(
          () => 'read',
          (error) => `${error.code} ${error.message}`,
        ),
      [[new Uint8Array(bytes)], name],
    );
    expect(outcome).toMatch(`invalid-input ${name}`);
  });
});
