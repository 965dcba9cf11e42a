import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import puppeteer from 'puppeteer-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { files as imageFiles } from '../package/image-files.js';
import { isolation, launchChromium, serveFolder } from '../package/static-site.js';
import { project, run, start, success, tool } from './support.js';

let browser;
beforeAll(async () => (browser = await launchChromium()));
afterAll(() => browser.close());

async function outputAt(url) {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await page.goto(url, { timeout: 150_000 });
  return page.locator('output:not(:empty)').textContent({ timeout: 60_000 });
}

async function serve(folder, options) {
  const site = await serveFolder(join(project, folder), options);
  onTestFinished(site.close);
  return site;
}

const node = (...args) => run(process.execPath, args);

describe.each(['vite', 'vite7'])('%s', (name) => {
  const vite = tool(`${name}/bin/vite.js`);

  test('build, served under a sub-path', async () => {
    await node(vite, 'build', '--base', './', '--outDir', `out/${name}`);
    for (const headers of [{}, isolation])
      expect(await outputAt(`${(await serve('.', { headers })).url}/out/${name}/`)).toBe(success);
  });
});

test('Vite build, with its files on a CDN', async () => {
  const cdn = await serve('out/cdn', { headers: { 'access-control-allow-origin': '*' } });
  await node(tool('vite/bin/vite.js'), 'build', '--base', `${cdn.url}/`, '--outDir', 'out/cdn');
  expect(await outputAt((await serve('out/cdn')).url)).toBe(success);
});

test('esbuild, which copies no assets, with setAssetUrl', async () => {
  const contents = `import { setAssetUrl } from 'histocut'; setAssetUrl((file) => 'assets/' + file); await import('./main.js');`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: project },
    bundle: true,
    format: 'esm',
    write: false,
  });
  const pages = { '/index.html': readFileSync(join(project, 'index.html')), '/main.js': outputFiles[0].text };
  expect(await outputAt((await serve('node_modules/histocut/dist', { pages })).url)).toBe(success);
});

async function outputOfReact(folder, sources) {
  const index = '<main></main><output></output><script type="module" src="./main.jsx"></script>';
  mkdirSync(join(project, folder));
  for (const [name, text] of Object.entries({ ...sources, 'index.html': index }))
    writeFileSync(join(project, folder, name), text);
  await node(tool('vite/bin/vite.js'), 'build', folder);
  return outputAt((await serve(`${folder}/dist`)).url);
}

test("the docs' React recipe draws a cut-out", async () => {
  const recipes = readFileSync(join(import.meta.dirname, '../../docs/recipes.md'), 'utf8');
  const main = `
    import { StrictMode } from 'react';
    import { createRoot } from 'react-dom/client';
    import { Cutout } from './cutout.jsx';
    const painter = new OffscreenCanvas(48, 48).getContext('2d');
    painter.fillRect(0, 0, 48, 48);
    painter.fillStyle = 'white';
    painter.fillRect(16, 16, 16, 16);
    const props = { file: await painter.canvas.convertToBlob(), box: { x: 8, y: 8, width: 32, height: 32 } };
    createRoot(document.querySelector('main')).render(<StrictMode><Cutout {...props} /></StrictMode>);
    setInterval(() => {
      const pixels = document.querySelector('canvas').getContext('2d').getImageData(0, 0, 48, 48).data;
      document.querySelector('output').textContent = pixels.filter(Boolean).length / 4 || '';
    }, 100);`;
  const sources = { 'cutout.jsx': /```jsx\n([^]*?)```/.exec(recipes)[1], 'main.jsx': main };
  expect(await outputOfReact('recipe', sources)).toBe('256');
});

test("the docs' React component shows the element, and gets its picture", async () => {
  const page = readFileSync(join(import.meta.dirname, '../../docs/element.md'), 'utf8');
  const main = `
    import { StrictMode } from 'react';
    import { createRoot } from 'react-dom/client';
    import { PhotoEditor } from './editor.jsx';
    const painter = new OffscreenCanvas(48, 48).getContext('2d');
    painter.fillRect(0, 0, 48, 48);
    painter.fillStyle = 'white';
    painter.fillRect(16, 16, 16, 16);
    const src = URL.createObjectURL(await painter.canvas.convertToBlob());
    const onPicture = async (blob) => (document.querySelector('output').textContent = (await createImageBitmap(blob)).width);
    document.addEventListener('load', ({ target }) => target.editor.setBox({ x: 8, y: 8, width: 32, height: 32 }), true);
    createRoot(document.querySelector('main')).render(<StrictMode><PhotoEditor {...{ src, onPicture }} /></StrictMode>);`;
  expect(
    await outputOfReact('element', { 'editor.jsx': /```jsx\n([^]*?)```/.exec(page)[1], 'main.jsx': main }),
  ).toBe('16');
});

test('Vite dev', async () => {
  expect(
    await outputAt(await start(tool('vite/bin/vite.js'), ['--force', '--host', '127.0.0.1', '--port', '0'])),
  ).toBe(success);
});

test('Vite 7 dev needs one line, which the error gives', async () => {
  const dev = (...args) =>
    start(tool('vite7/bin/vite.js'), ['--force', '--host', '127.0.0.1', '--port', '0', ...args]);
  const fix = /optimizeDeps: \{.*?\}/.exec(await outputAt(await dev()))[0];
  writeFileSync(join(project, 'fixed.config.js'), `export default { ${fix} };`);
  expect(await outputAt(await dev('--config', 'fixed.config.js'))).toBe(success);
});

test('webpack', async () => {
  const output = { path: join(project, 'out/webpack') };
  // Any warning fails, but for the hint that an asset is over 244 KiB.
  const config = { mode: 'production', entry: './main.js', output, performance: false };
  const report = "(error, stats) => console.log(error ?? stats.toString('errors-warnings'))";
  expect(await node('--eval', `require('webpack')(${JSON.stringify(config)}, ${report})`)).toMatch(
    /compiled successfully/,
  );
  const pages = { '/index.html': '<output></output><script src="main.js"></script>' };
  for (const headers of [{}, isolation])
    expect(await outputAt((await serve('out/webpack', { pages, headers })).url)).toBe(success);
});

describe.each(['--turbopack', '--webpack'])('Next.js %s', (bundler) => {
  const next = tool('next/dist/bin/next');
  const address = ['--hostname', 'localhost', '--port', '0'];
  beforeAll(() => rmSync(join(project, '.next'), { recursive: true, force: true }));

  async function expectSuccessEverywhere(url) {
    expect(await outputAt(url)).toBe(success);
    expect(await outputAt(`${url}/server`)).toBe(success);
    const response = await fetch(`${url}/api`, { method: 'POST', body: imageFiles[0][1] });
    expect(await response.text()).toBe(`${success} 48`);
  }

  test('dev', async () => expectSuccessEverywhere(await start(next, ['dev', bundler, ...address])));

  test('build', async () => {
    await node(next, 'build', bundler);
    await expectSuccessEverywhere(await start(next, ['start', ...address]));
  });
});

/** The project's page, importing the package by URL. */
function barePages(base) {
  const job = readFileSync(join(project, 'job.js'), 'utf8')
    .replace("'histocut'", `'${base}/dist/browser/index.js'`)
    .replace("'histocut/worker'", `'${base}/dist/browser/worker.js'`);
  return { '/job.js': job };
}

async function pageWithCdn(headers) {
  const cdn = await serve('node_modules/histocut', { headers: { 'access-control-allow-origin': '*' } });
  return (await serve('.', { headers, pages: barePages(cdn.url) })).url;
}

const plainAndIsolated = [
  ['a plain', {}],
  ['an isolated', isolation],
];

test.each(plainAndIsolated)('a bare module from another origin, on %s page', async (_, headers) => {
  expect(await outputAt(await pageWithCdn(headers))).toBe(success);
});

test.each(plainAndIsolated)('the same in Firefox, on %s page', async (_, headers) => {
  const firefox = await puppeteer.launch({ browser: 'firefox', executablePath: process.env.FIREFOX });
  onTestFinished(() => firefox.close());
  const page = await firefox.newPage();
  await page.goto(await pageWithCdn(headers));
  const output = await page.waitForSelector('output:not(:empty)');
  expect(await output.evaluate((element) => element.textContent)).toBe(success);
});

test('under a strict content security policy it asks only for its own files', async () => {
  const base = '/node_modules/histocut';
  const headers = { 'content-security-policy': "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };
  const site = await serve('.', { headers, pages: barePages(base) });
  expect(await outputAt(site.url)).toBe(success);
  const own = [
    'browser/index.js',
    'browser/shared.js',
    'assets/thread.js',
    'browser/worker.js',
    'assets/cutout.wasm',
  ];
  expect(site.requested.filter((path) => path.startsWith(base)).sort()).toEqual(
    own.map((file) => `${base}/dist/${file}`).sort(),
  );
});
