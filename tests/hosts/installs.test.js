import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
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
    /^(dist\/(node|browser|assets)\/[\w-]+\.(c?js|wasm)|dist\/types\/.+\.d\.ts|LICENSE|README\.md|package\.json)$/;
  expect(files.filter((path) => !needed.test(path))).toEqual([]);
});

test('the tarball works in an empty project, where only readImage misses sharp', async () => {
  const evaluate = await installInto('from-tarball', '--omit=optional', tarball);
  expect(await evaluate(runJob)).toBe(success);
  const read =
    "import { readImage } from 'histocut'; readImage('job.js').catch((e) => console.log(e.code, e.message));";
  expect(await evaluate(read)).toMatch(/^unsupported .*npm install sharp/);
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
