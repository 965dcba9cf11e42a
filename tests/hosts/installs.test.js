import { copyFileSync, cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { files, project, run, scratch, success, tarball, tool } from './support.js';

/** Installs into an empty project, and gives a function that runs a module there. */
async function installInto(name, ...args) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  copyFileSync(join(project, 'job.js'), join(folder, 'job.js'));
  await run('npm', ['install', '--no-audit', ...args], folder);
  expect(existsSync(join(folder, 'node_modules/vite'))).toBe(false);
  return (source) => run(process.execPath, ['--input-type=module', '--eval', source], folder);
}

const runJob = "import { job } from './job.js'; console.log(await job());";

test('the tarball holds only what users need', () => {
  const needed =
    /^(dist\/(node|browser|assets)\/[\w-]+\.(c?js|wasm)|dist\/types\/.+\.d\.ts|dist\/NOTICES\.txt|docs\/.+|CHANGELOG\.md|LICENSE|README\.md|package\.json)$/;
  expect(files.filter((path) => !needed.test(path))).toEqual([]);
});

test('every link in its docs leads to one of its files, and it has the notices of what it bundles', () => {
  const installed = join(project, 'node_modules/histocut');
  for (const page of files.filter((path) => path.endsWith('.md'))) {
    for (const [, link] of readFileSync(join(installed, page), 'utf8').matchAll(/\]\((?!https?:|#)([^)#]+)/g))
      expect(files, `${page} links to ${link}`).toContain(join(dirname(page), link));
  }
  const notices = readFileSync(join(installed, 'dist/NOTICES.txt'), 'utf8');
  for (const name of ['Emscripten', 'musl', 'fast-png', 'lucide', 'lossless-json'])
    expect(notices).toContain(`\n${name}\n`);
});

test.each(['cjs', 'esm'])(
  'the worker entry, bundled for Node by esbuild as %s, works with setAssetUrl',
  async (format) => {
    const folder = join(scratch, `bundled-${format}`);
    const outfile = join(folder, format === 'cjs' ? 'main.cjs' : 'main.mjs');
    cpSync(join(project, 'node_modules/histocut/dist/assets'), join(folder, 'files'), { recursive: true });
    const contents = `import { setAssetUrl } from 'histocut'; import { job } from './job.js';
    setAssetUrl((file) => 'files/' + file); job().then(console.log);`;
    await build({
      stdin: { contents, resolveDir: project },
      bundle: true,
      platform: 'node',
      format,
      outfile,
      external: ['sharp'],
      logLevel: 'error',
    });
    expect(await run(process.execPath, [outfile], folder)).toBe(success);
  },
);

test('the tarball works in an empty project, where only readImage misses sharp', async () => {
  const evaluate = await installInto('from-tarball', '--omit=optional', tarball);
  expect(await evaluate(runJob)).toBe(success);
  const read =
    "import { readImage } from 'histocut'; readImage('job.js').catch((e) => console.log(e.code, e.message));";
  expect(await evaluate(read)).toMatch(/^unsupported .*npm install sharp/);
});

test('in Bun 1.3.3, whose helpers trap once memory has grown, both entries give the bytes of Node', async () => {
  const calls = JSON.stringify(join(import.meta.dirname, '../package/threaded-calls.js'));
  const script = `import { solveAll } from ${calls};
    for (const entry of ['histocut', 'histocut/worker']) console.log(String(await solveAll(await import(entry), 3)));`;
  writeFileSync(join(project, 'calls.js'), script);
  const bun = tool(`@oven/bun-${process.platform}-${process.arch.replace('arm64', 'aarch64')}/bin/bun`);
  expect(await run(bun, ['calls.js'])).toBe(await run(process.execPath, ['calls.js']));
});

test('the installed command line cuts out a photo', async () => {
  const photo = join(import.meta.dirname, '../../docs/images/editor.jpg');
  const args = ['histocut', 'cutout', photo, '--box', '40,30,200,260', '-o', 'out/object.png', '--json'];
  expect(JSON.parse(await run('npx', ['--no', ...args])).area).toBeGreaterThan(0);
  expect(existsSync(join(project, 'out/object.png'))).toBe(true);
});

test('the last commit installs from its git URL', { timeout: 1_200_000 }, async () => {
  const evaluate = await installInto('from-git', `git+${pathToFileURL(join(import.meta.dirname, '../..'))}`);
  expect(await evaluate(runJob)).toBe(success);
});

test('it has no script that npm would warn of', () => {
  const { scripts } = JSON.parse(readFileSync(join(project, 'node_modules/histocut/package.json')));
  expect(Object.keys(scripts).filter((name) => /^((pre|post)?install|prepare)$/.test(name))).toEqual([]);
});

test('publint finds nothing', async () => {
  expect(await run(tool('.bin/publint'), ['run', tarball, '--strict', '--level', 'warning'])).toMatch(
    /All good/,
  );
});

test('the types resolve as the code does', async () => {
  expect(await run(tool('.bin/attw'), [tarball, '--profile', 'esm-only'])).not.toMatch(/Resolution failed/);
});

test.each([
  ['browser.ts', ['--lib', 'es2022,dom', '--module', 'preserve']],
  ['node.ts', ['--lib', 'es2022', '--types', 'node', '--module', 'nodenext']],
])('types/%s compiles', async (file, flags) => {
  const args = [`types/${file}`, '--ignoreConfig', '--noEmit', '--strict', '--target', 'es2022', ...flags];
  expect(await run(process.execPath, [tool('typescript/bin/tsc'), ...args])).toBe('');
});
