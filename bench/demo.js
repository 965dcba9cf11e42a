// How long the demo's editor takes to answer on large photos, from releasing the mouse to the painted frame.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { ensureChromium } from '../scripts/lib/toolchain.js';
import { isolation, launchChromium, serveFolder } from '../tests/package/static-site.js';
import { median, printTable, timed } from './lib/report.js';

const root = join(import.meta.dirname, '..');

/** Runs in the page. After the next release of the mouse, `answer` resolves once the result is painted. */
function watchForAnswer() {
  const footer = document.querySelector('histocut-editor').shadowRoot.querySelector('footer');
  window.answer = new Promise((resolve) => {
    let released;
    addEventListener('pointerup', ({ timeStamp }) => (released = timeStamp), { once: true, capture: true });
    new MutationObserver((_, observer) => {
      if (footer.ariaBusy === 'true') return;
      observer.disconnect();
      // A timer set in a frame's callback fires after that frame has been painted.
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - released)));
    }).observe(footer, { attributeFilter: ['aria-busy'] });
  });
}

/** Runs in the page: the milliseconds between frames while every frame zooms. */
async function zoomFrames() {
  const stage = document.querySelector('histocut-editor').shadowRoot.querySelector('.stage');
  const times = [];
  for (let frame = 0; frame < 60; frame++) {
    stage.dispatchEvent(new WheelEvent('wheel', { deltaY: frame < 30 ? -8 : 8, clientX: 500, clientY: 400 }));
    times.push(await new Promise(requestAnimationFrame));
  }
  return times.slice(1).map((time, i) => time - times[i]);
}

async function measurePhoto(page, folder, file) {
  const opening = await timed(async () => {
    await page.locator('input[type=file]').setInputFiles(join(folder, file));
    await page.getByText(`${file} · `).waitFor();
    await page.locator('footer[aria-busy=false]').waitFor();
  });
  const [width, height] = (await page.getByText(`${file} · `).textContent()).match(/\d+(?= ×|$)/g);
  const stage = await page.locator('.stage').boundingBox();
  const scale = 0.95 * Math.min(stage.width / width, stage.height / height);
  // From the photo's centre, in shares of its sides.
  const move = (x, y) =>
    page.mouse.move(
      stage.x + stage.width / 2 + x * width * scale,
      stage.y + stage.height / 2 + y * height * scale,
    );
  const drag = async (key, from, to) => {
    await page.keyboard.press(key);
    await move(...from);
    await page.mouse.down();
    await move(...to);
    await page.evaluate(watchForAnswer);
    await page.mouse.up();
    return page.evaluate(() => window.answer);
  };

  const box = await drag('r', [-0.35, -0.42], [0.35, 0.42]);
  const strokes = [];
  for (let i = 0; i < 12; i++) {
    const [x, y] = [0.3 * Math.cos((i * Math.PI) / 6), 0.33 * Math.sin((i * Math.PI) / 6)];
    strokes.push(await drag(i % 2 ? 'o' : 'b', [x, y], [0.9 * x, 0.9 * y]));
  }
  return {
    photo: file,
    megapixels: ((width * height) / 1e6).toFixed(1),
    'open, ms': opening.milliseconds.toFixed(0),
    'box, ms': box.toFixed(0),
    'median stroke, ms': median(strokes).toFixed(0),
    'slowest stroke, ms': Math.max(...strokes).toFixed(0),
    'zoom frame, ms': median(await page.evaluate(zoomFrames)).toFixed(0),
  };
}

export default async function benchmark(data) {
  ensureChromium();
  const outDir = join(root, 'build/demo-bench');
  await build({ root: join(root, 'web'), logLevel: 'error', build: { outDir, emptyOutDir: true } });
  const site = await serveFolder(outDir, { headers: isolation });
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(site.url);
    await page.locator('button.primary:enabled').waitFor();
    const folder = join(data, 'photos');
    const rows = [];
    for (const file of readdirSync(folder).sort()) rows.push(await measurePhoto(page, folder, file));
    printTable('The demo, from releasing the mouse to the painted frame', rows);
  } finally {
    await browser.close();
    site.close();
  }
}
