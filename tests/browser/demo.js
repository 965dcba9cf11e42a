// Drives the built demo as a user would: from a sub-path, under a strict content security policy.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { decode, encode } from 'fast-png';
import { build } from 'vite';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { isolation, launchChromium, serveFolder } from '../package/static-site.js';
import { randomBytes } from '../package/scenes.js';

const root = join(import.meta.dirname, '../..');
const subPath = 'some/where/';
const policy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

/** Two discs on a noisy blue ground, as a PNG file. `truth` is 1 on the ground, 2 on the red disc, 3 on the yellow. */
export function discs({ scale = 1, name = 'discs.png' } = {}) {
  const [width, height] = [400 * scale, 300 * scale];
  const random = randomBytes(7);
  const colours = { 1: [40, 80, 160], 2: [210, 60, 50], 3: [225, 200, 60] };
  const data = new Uint8Array(width * height * 3);
  const truth = new Uint8Array(width * height);
  for (let i = 0; i < truth.length; i++) {
    const [x, y] = [((i % width) + 0.5) / scale, (Math.floor(i / width) + 0.5) / scale];
    truth[i] = Math.hypot(x - 120, y - 150) < 70 ? 2 : Math.hypot(x - 300, y - 150) < 50 ? 3 : 1;
    for (let c = 0; c < 3; c++) data[3 * i + c] = colours[truth[i]][c] + (random() >> 4) - 8;
  }
  const buffer = Buffer.from(encode({ data, width, height, channels: 3 }, { zlib: { level: 0 } }));
  const region = (...labels) => truth.map((label) => (labels.includes(label) ? 255 : 0));
  const file = { name, mimeType: 'image/png', buffer };
  return { file, data, width, height, truth, red: region(2), both: region(2, 3) };
}

// Paths across `discs`, as x and y in its 400 × 300 pixels.
export const aroundRed = [35, 65, 205, 235];
export const aroundBoth = [35, 65, 365, 235];
export const onRed = [90, 150, 150, 150];
export const onYellow = [280, 150, 320, 150];
export const onGround = [20, 20, 220, 30, 380, 20];

class Demo {
  constructor(page) {
    this.page = page;
    this.view = page.locator('.workspace:visible');
    this.stage = this.view.getByRole('application').first();
    this.status = this.view.getByRole('status');
    this.alert = page.getByRole('alert');
  }

  button(name) {
    return this.view.getByRole('button', { name, exact: true });
  }

  choose(name) {
    return this.view.getByRole('radio', { name, exact: true }).check();
  }

  /** The value beside `name` in a list of figures. */
  figure(name, within = this.view) {
    return within.locator(`dt:text-is("${name}") + dd`).textContent();
  }

  /** Waits until nothing is being opened or solved, and the result is on the screen. */
  async settle() {
    await this.view.getByText(/^Opening /).waitFor({ state: 'detached' });
    await this.view.locator('footer[aria-busy=false]').waitFor();
    await this.view.locator('.stage[aria-busy=true]').waitFor({ state: 'detached' });
    await this.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
  }

  async go(title) {
    await this.page.getByRole('link', { name: title }).click();
    await this.page.locator(`.workspace.${title.toLowerCase().replace(' ', '')}`).waitFor();
  }

  async reload() {
    await this.page.reload();
    await this.view.waitFor();
    await this.settle();
  }

  /** Presses Cancel as the next mark is handed over. A solve could end before a second input event arrived. */
  cancelNext() {
    return this.view.getByText('Cancel').evaluate((cancel) => {
      addEventListener('pointerup', () => cancel.click(), { once: true });
    });
  }

  async open(file) {
    const chooser = this.page.waitForEvent('filechooser');
    await this.button('Open a photo').click();
    await (await chooser).setFiles(file);
    await this.settle();
  }

  /** Where `discs` is on the screen, judged from the stage's pixels. It must be wholly in sight. */
  frame() {
    return this.stage.locator('canvas.photo').evaluate((canvas) => {
      const { data, width, height } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      const first = (data.findIndex((value, i) => i % 4 === 3 && value) - 3) / 4;
      const last = (data.findLastIndex((value) => value) - 3) / 4;
      const box = canvas.getBoundingClientRect();
      return {
        x: box.x + ((first % width) * box.width) / width,
        y: box.y + (Math.floor(first / width) * box.height) / height,
        scale: (((last % width) + 1 - (first % width)) * box.width) / width / 400,
      };
    });
  }

  async onScreen(path, frame) {
    const { x, y, scale } = frame ?? (await this.frame());
    return path.flatMap((value, i) => (i % 2 ? [] : [{ x: x + value * scale, y: y + path[i + 1] * scale }]));
  }

  /** Drags the mouse along `path`, without waiting for the result. */
  async drag(path, frame) {
    const [first, ...rest] = await this.onScreen(path, frame);
    await this.page.mouse.move(first.x, first.y);
    await this.page.mouse.down();
    for (const { x, y } of rest) await this.page.mouse.move(x, y, { steps: 3 });
    await this.page.mouse.up();
  }

  async draw(tool, path) {
    await this.choose(tool);
    await this.drag(path);
    await this.settle();
  }

  overlayAt(...point) {
    return this.colourAt('overlay', point);
  }

  /** The RGBA of a layer at a point of `discs`. */
  async colourAt(layer, point) {
    const [at] = await this.onScreen(point);
    return this.stage.locator(`canvas.${layer}`).evaluate((canvas, { x, y }) => {
      const box = canvas.getBoundingClientRect();
      const ratio = canvas.width / box.width;
      return [...canvas.getContext('2d').getImageData((x - box.x) * ratio, (y - box.y) * ratio, 1, 1).data];
    }, at);
  }

  layer(name) {
    return this.stage.locator(`canvas.${name}`).evaluate((canvas) => canvas.toDataURL());
  }

  async save(format) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), this.button(format).click()]);
    await this.settle();
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }

  async mask() {
    return decode((await this.save('Mask')).bytes).data;
  }
}

/** Builds the demo and serves it. Its address is `home`. */
export async function serveDemo() {
  const folder = join(root, 'build/demo-site');
  const outDir = join(folder, subPath);
  await build({ root: join(root, 'web'), logLevel: 'error', build: { outDir, emptyOutDir: true } });
  const site = await serveFolder(folder, { headers: { 'content-security-policy': policy, ...isolation } });
  return { ...site, home: `${site.url}/${subPath}` };
}

/** Returns a function that opens the demo. A test fails if its page throws, logs an error or calls elsewhere. */
export function useDemo() {
  let browser, site;
  const faults = [];
  beforeAll(async () => {
    site = await serveDemo();
    browser = await launchChromium();
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(async () => {
    await browser?.close();
    site?.close();
  });

  return async (photo, options = {}) => {
    const page = await browser.newPage({ viewport: { width: 1200, height: 800 }, ...options });
    const { home } = site;
    page.setDefaultTimeout(90_000);
    page.on('pageerror', (error) => faults.push(error.stack));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on('request', (request) => request.url().startsWith(home) || faults.push(request.url()));
    await page.goto(home);
    const demo = new Demo(page);
    await demo.view.waitFor();
    await demo.settle();
    if (photo) await demo.open(photo.file);
    return demo;
  };
}
