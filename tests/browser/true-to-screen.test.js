// Each export against the stage's own pixels, on a photo of 12 megapixels. Puppeteer drives a stock Firefox,
// which Playwright cannot.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { fromCocoRle, fromPolygons } from 'histocut';
import puppeteer from 'puppeteer-core';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { overlap } from '../package/scenes.js';
import { differences } from '../package/support.js';
import { aroundBoth, aroundRed, discs, onYellow, serveDemo } from './demo.js';

const scale = 10;
const photo = discs({ scale });
const folder = mkdtempSync(join(tmpdir(), 'histocut-screen-'));
const view = '.workspace:not([hidden])';
const browsers = {
  Chromium: {
    executablePath: process.env.CHROMIUM,
    args: ['--disable-gpu', ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])],
  },
  Firefox: { browser: 'firefox', executablePath: process.env.FIREFOX },
};

let site;
beforeAll(async () => {
  writeFileSync(join(folder, 'discs.png'), photo.file.buffer);
  site = await serveDemo();
});
afterAll(() => {
  site.close();
  rmSync(folder, { recursive: true });
});

describe.each(Object.entries(browsers))('%s', (_, options) => {
  let browser, page;
  const faults = [];
  const onEditor = (action, ...values) => page.$eval(`${view} histocut-editor`, action, ...values);

  async function settle() {
    await page.waitForFunction(
      (selector, width) => {
        const editor = document.querySelector(`${selector} histocut-editor`);
        return editor?.image?.width === width && !editor.shadowRoot.querySelector('[aria-busy=true]');
      },
      {},
      view,
      photo.width,
    );
    await page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
  }

  /** Where the photo is on the stage, and the stage on the page. */
  const placement = () =>
    onEditor((editor) => {
      const { left, top } = editor.shadowRoot.querySelector('.stage').getBoundingClientRect();
      return { ...editor.frame.easel.viewport.placement.value, left, top };
    });

  async function pointAt(x, y) {
    const place = await placement();
    await page.mouse.move(
      place.left + place.x + x * scale * place.scale,
      place.top + place.y + y * scale * place.scale,
    );
  }

  async function draw(key, [x0, y0, x1, y1]) {
    await page.keyboard.press(key);
    await pointAt(x0, y0);
    await page.mouse.down();
    await pointAt(x1, y1);
    await page.mouse.up();
    await settle();
  }

  async function save(label) {
    const text = await page.$$eval(
      `${view} button`,
      async (buttons, wanted) => {
        const blob = await new Promise((resolve) => {
          URL.createObjectURL = (made) => (resolve(made), '');
          HTMLAnchorElement.prototype.click = () => {};
          buttons.find((button) => button.textContent === wanted).click();
        });
        const reader = new FileReader();
        reader.readAsDataURL(blob);
        return new Promise((resolve) => (reader.onload = () => resolve(reader.result)));
      },
      label,
    );
    await settle();
    return Buffer.from(text.split(',')[1], 'base64');
  }

  /** The RGBA of a layer at each screen pixel that is over the photo, with the photo's pixel there. */
  async function screen(layer) {
    const place = await placement();
    const url = await onEditor(
      (editor, name) => editor.shadowRoot.querySelector(`canvas.${name}`).toDataURL(),
      layer,
    );
    const { data, info } = await sharp(Buffer.from(url.split(',')[1], 'base64'))
      .ensureAlpha()
      .raw()
      .toBuffer({ resolveWithObject: true });
    const under = (at, start, size) => {
      const [first, end] = [Math.round(start), Math.round(start + size * place.scale)];
      const exact = ((at + 0.5 - first) * size) / (end - first);
      // A screen pixel that straddles two of the photo's may show either.
      return place.scale > 1 && Math.abs((exact % 1) - 0.5) > 0.3 ? -1 : Math.floor(exact);
    };
    const seen = [];
    for (let i = 0; i < info.width * info.height; i++) {
      const [x, y] = [
        under(i % info.width, place.x, photo.width),
        under(Math.floor(i / info.width), place.y, photo.height),
      ];
      if (x >= 0 && y >= 0 && x < photo.width && y < photo.height)
        seen.push([y * photo.width + x, data.subarray(4 * i, 4 * i + 4)]);
    }
    expect(seen.length).toBeGreaterThan(100_000);
    return seen;
  }

  /** Each label must have one tint of its own, but for the pixels of its outline. */
  async function expectOverlayOf(labels, count) {
    const tallies = new Map();
    const seen = await screen('overlay');
    for (const [pixel, rgba] of seen) {
      const key = `${rgba.readUInt32LE()} ${labels[pixel]}`;
      tallies.set(key, (tallies.get(key) ?? 0) + 1);
    }
    const ranked = [...tallies].sort((a, b) => b[1] - a[1]).map(([key]) => key.split(' '));
    const [fills, outlines] = [ranked.slice(0, count), ranked.slice(count)];
    expect(new Set(fills.map(([, label]) => label)).size).toBe(count);
    expect(new Set(fills.map(([tint]) => tint)).size).toBe(count);
    expect(outlines.filter(([tint]) => fills.some(([fill]) => fill === tint))).toEqual([]);
  }

  async function expectCocoOf(maskOf) {
    for (const { category_id: label, segmentation } of JSON.parse(await save('COCO')).annotations)
      expect(differences((await fromCocoRle(segmentation)).mask, maskOf(label))).toBe(0);
    for (const { category_id: label, segmentation } of JSON.parse(await save('COCO polygons')).annotations)
      expect(differences((await fromPolygons(segmentation, photo)).mask, maskOf(label))).toBe(0);
  }

  beforeAll(async () => {
    browser = await puppeteer.launch({ ...options, defaultViewport: { width: 1200, height: 800 } });
    page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    page.on('pageerror', (error) => faults.push(error.stack));
    await page.goto(site.home);
    await (await page.waitForSelector(`${view} [type=file]`)).uploadFile(join(folder, 'discs.png'));
    await settle();
  });
  afterAll(async () => {
    await browser?.close();
    expect(faults).toEqual([]);
  });

  test('the mask, the outline and both kinds of COCO are what the overlay shows', async () => {
    await draw('r', aroundBoth);
    await draw('b', onYellow);
    await draw('e', [40, 150, 70, 150]);
    const mask = decode(await save('Mask')).data;
    expect(overlap(mask, photo.red)).toBeGreaterThan(0.97);
    await expectOverlayOf(mask, 2);
    await expectCocoOf(() => mask);
    const outline = await sharp(await save('SVG'))
      .extractChannel('alpha')
      .threshold(128)
      .raw()
      .toBuffer();
    expect(overlap(outline, mask)).toBeGreaterThan(0.998);
  });

  test('the PNG, the JPEG and the matte are what their views show, pixel for pixel', async () => {
    await draw('f', [100, 80, 140, 80]);
    await page.keyboard.press('3');
    await pointAt(120, 80);
    while ((await placement()).scale < 5) {
      await page.mouse.wheel({ deltaY: -100 });
      await settle();
    }
    const alpha = decode(await save('Matte')).data;
    const greys = await screen('photo');
    expect(greys.filter(([pixel, [grey]]) => grey !== alpha[pixel]).length).toBe(0);
    expect(new Set(greys.map(([, [grey]]) => grey)).size).toBeGreaterThan(2);
    const clear = decode(await save('Cut-out PNG')).data;
    expect(alpha.every((value, i) => value === clear[4 * i + 3])).toBe(true);

    await page.keyboard.press('2');
    await page.$$eval(`${view} [aria-label="Behind the object"] input`, ([, colour]) => colour.click());
    await settle();
    const png = decode(await save('Cut-out PNG')).data;
    const jpeg = await sharp(await save('JPEG'))
      .raw()
      .toBuffer();
    const colours = await screen('photo');
    expect(
      colours.filter(([pixel, rgba]) => rgba.some((value, c) => value !== png[4 * pixel + c])).length,
    ).toBe(0);
    expect(colours.filter(([pixel, rgba]) => Math.abs(rgba[1] - jpeg[3 * pixel + 1]) > 40).length).toBe(0);
  });

  test('the labels are what the overlay shows, after a reload too', async () => {
    await page.click('a[href="#segment"]');
    await page.waitForSelector('.workspace.segment');
    await settle();
    await draw('r', aroundRed);
    await page.keyboard.type('nsun\n');
    await draw('o', onYellow);
    await draw('p', [200, 20, 380, 20]);
    const labels = decode(await save('Label PNG')).data;
    await page.reload();
    await settle();
    await expectOverlayOf(labels, 3);
    await expectCocoOf((label) => labels.map((value) => (value === label ? 255 : 0)));
  });
});
