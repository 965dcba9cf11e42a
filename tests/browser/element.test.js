// <histocut-editor> on a page of its own, with no bundler, under a strict content security policy.
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { readFileSync } from 'node:fs';
import { decode } from 'fast-png';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { overlap } from '../package/scenes.js';
import { launchChromium, serveFolder } from '../package/static-site.js';
import { root, runInNode } from '../package/support.js';
import { discs } from './demo.js';

const photo = discs();
let browser;
beforeAll(async () => (browser = await launchChromium()));
afterAll(() => browser.close());

async function open(body) {
  const site = await serveFolder(join(root, 'dist'), {
    headers: { 'content-security-policy': "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" },
    pages: {
      '/index.html': `<!doctype html><script type="module" src="browser/element.js"></script>${body}`,
      '/discs.png': photo.file.buffer,
      '/favicon.ico': '',
    },
  });
  const page = await browser.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('console', (message) => message.text().includes('Content Security') && faults.push(message.text()));
  onTestFinished(async () => {
    await page.close();
    site.close();
    expect(faults).toEqual([]);
  });
  await page.goto(site.url);
  const element = page.locator('histocut-editor').first();
  await element.evaluate((editor) => editor.ready.catch(() => {}));
  const png = async (options) =>
    decode(
      Uint8Array.from(
        await element.evaluate(
          async (editor, given) => [...(await (await editor.toBlob(given)).bytes())],
          options,
        ),
      ),
    );
  return { page, element, png };
}

/** Clicks at a pixel of the photo, which is centred on the stage. */
async function tap(page, x, y) {
  const stage = page.getByRole('application').first();
  const { width, height } = await stage.boundingBox();
  const scale = parseInt(await page.getByRole('group', { name: 'Zoom' }).first().textContent()) / 100;
  await stage.click({ position: { x: width / 2 + (x - 200) * scale, y: height / 2 + (y - 150) * scale } });
}

test('two lines give an editor that reports changes and makes files', async () => {
  const { page, element, png } = await open('<histocut-editor src="discs.png"></histocut-editor>');
  await page.evaluate(() => void (window.change = new Promise((done) => addEventListener('change', done))));
  await tap(page, 120, 150);
  expect(await page.evaluate(async () => Object.keys((await window.change).detail))).toContain('changed');
  expect(overlap((await png({ mask: true })).data, photo.red)).toBeGreaterThan(0.97);
  expect(await png({ crop: true, soft: false, padding: 5 })).toMatchObject({ width: 150, height: 150 });

  // The screen follows the program, and the keys work where the focus is.
  await element.evaluate(({ editor }) => editor.select([300, 150]));
  expect(overlap((await png({ mask: true })).data, photo.red)).toBe(0);
  await page.keyboard.press('Control+z');
  expect(overlap((await png({ mask: true })).data, photo.red)).toBeGreaterThan(0.97);
});

test('with labels it holds several objects, and its keys leave another editor alone', async () => {
  const { page, element, png } = await open(
    '<histocut-editor src="discs.png" labels="red, <b>sun"></histocut-editor><histocut-editor src="discs.png" labels="a, b"></histocut-editor>',
  );
  expect(await element.getByRole('option').allTextContents()).toEqual(['red', '<b>sun']);
  await tap(page, 120, 150);
  await page.keyboard.press('2');
  await tap(page, 300, 150);
  const { data } = await png();
  expect(data.filter((label, i) => label + 1 !== photo.truth[i]).length).toBeLessThan(600);
  expect(await page.locator('histocut-editor').evaluateAll((all) => all.map(({ label }) => label))).toEqual([
    2, 1,
  ]);
});

test('saved work reopens in it, and a photo that fails leaves the open one', async () => {
  const { page, element, png } = await open('<histocut-editor src="discs.png"></histocut-editor>');
  await tap(page, 120, 150);
  const message = await element.evaluate(async (editor) => {
    await editor.open('discs.png', { saved: JSON.parse(JSON.stringify(await editor.editor.save())) });
    editor.src = 'missing.png';
    return new Promise((done) => editor.addEventListener('error', ({ detail }) => done(detail.message)));
  });
  expect(message).toMatch(/missing.png could not be read/);
  expect(await element.getByRole('status').textContent()).toContain(message);
  expect(await element.evaluate(({ editor }) => editor.canUndo)).toBe(true);
  expect(overlap((await png({ mask: true })).data, photo.red)).toBeGreaterThan(0.97);
});

test('its labels may change while a photo opens, and may change places', async () => {
  const { element } = await open('<histocut-editor labels="a, b"></histocut-editor>');
  await element.evaluate((editor) => {
    const opened = editor.open('discs.png');
    editor.labels = ['b', 'a', 'c'];
    return opened;
  });
  await expect
    .poll(() => element.getByRole('option').allTextContents(), { timeout: 60_000 })
    .toEqual(['b', 'a', 'c']);
});

test('a page styles it through parts and custom properties', async () => {
  const { element } = await open('<histocut-editor src="discs.png"></histocut-editor>');
  const styles = await element.evaluate((editor) => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(
      'histocut-editor { --histocut-backdrop: rgb(1, 2, 3) } ::part(toolbar) { display: none }',
    );
    document.adoptedStyleSheets = [sheet];
    const of = (part) => getComputedStyle(editor.shadowRoot.querySelector(`[part=${part}]`));
    return [of('stage').backgroundColor, of('toolbar').display];
  });
  expect(styles).toEqual(['rgb(1, 2, 3)', 'none']);
});

test('it is under 30 kB, and a server can import it', async () => {
  expect(gzipSync(readFileSync(join(root, 'dist/browser/element.js'))).length).toBeLessThan(30_000);
  expect(await runInNode("console.log(Object.keys(await import('histocut/element')).join())")).toBe(
    'HistocutEditorElement\n',
  );
});
