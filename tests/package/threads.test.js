import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { scene } from './scenes.js';
import { differences, entries, expectRefusal, root, runInNode } from './support.js';
import { solveAll } from './threaded-calls.js';

let onOneThread;

const start = `
  import { cutout, matte, stereo } from 'histocut';
  import { scene } from './tests/package/scenes.js';
  const helpers = [];
  process.on('worker', (worker) => helpers.push(worker.on('error', (error) => console.log(error))));
  const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));`;

describe.each(entries)('%s', (_, api) => {
  test('gives the same bytes with any number of threads', async () => {
    const expected = await (onOneThread ??= solveAll(entries[0][1], 1));
    for (const threads of [2, 5, undefined]) expect(await solveAll(api, threads)).toEqual(expected);
  });

  test.each([0, 1.5, 65, '2'])('refuses %o threads', async (threads) => {
    const { image, box } = scene();
    await expectRefusal(api.cutout(image, { box, threads }), 'invalid-input', /^threads is .* from 1 to 64/);
  });

  test('an abort stops the helpers too, and the next call is whole', async () => {
    const { image, box } = scene({ width: 1600, height: 1200, noise: 120 });
    const expected = await api.cutout(image, { box, threads: 3 });
    const controller = new AbortController();
    const onProgress = (fraction) => fraction > 0.65 && controller.abort();
    const aborted = api.cutout(image, { box, threads: 3, signal: controller.signal, onProgress });
    await expect(aborted).rejects.toMatchObject({ name: 'AbortError' });
    expect(differences((await api.cutout(image, { box, threads: 3 })).mask, expected.mask)).toBe(0);
  });

  test("a call in progress does not see the caller's later changes, although copies are reused", async () => {
    const [first, second] = [1, 2].map((seed) => scene({ width: 400, height: 300, noise: 170, seed }));
    const cut = ({ image, box }) => api.cutout(image, { box, onProgress() {} });
    const expected = [await cut(first), await cut(second)];
    const pending = [cut(first), cut(second)];
    first.image.data.fill(0);
    second.image.data.fill(0);
    for (const [i, { mask }] of (await Promise.all(pending)).entries())
      expect(differences(mask, expected[i].mask)).toBe(0);
  });
});

test('helpers start only for a large job that wants them, stay up, and let the process end', async () => {
  const output = await runInNode(`${start}
    for (const [width, threads] of [[64, 4], [640, 1], [640, 3], [640, 2]]) {
      const { image, box } = scene({ width, height: width });
      await cutout(image, { box, threads });
      await pause(300);
      console.log(helpers.filter(({ threadId }) => threadId > 0).length);
    }`);
  expect(output).toBe('0\n0\n2\n2\n');
});

test('memory may grow while helpers work', async () => {
  const output = await runInNode(`${start}
    for (let width = 500; width < 2100; width += 300) {
      const { image, box } = scene({ width, height: width / 2 });
      const masks = [];
      for (const threads of [6, 1]) {
        const mask = await cutout(image, { box, threads });
        const { alpha } = await matte(image, { mask, threads });
        const { occluded } = await stereo(image, image, { method: 'sgm', minDisparity: 0, maxDisparity: 15, threads });
        masks.push(Buffer.concat([mask.mask, alpha, occluded]));
      }
      if (Buffer.compare(...masks) !== 0) console.log(width);
    }
    console.log('done');`);
  expect(output).toBe('done\n');
});

/** Each is run first in every thread, and breaks one step of the build with shared memory. */
const faults = {
  'there is no SharedArrayBuffer': 'delete globalThis.SharedArrayBuffer;',
  'shared memory cannot be reserved':
    'WebAssembly.Memory = class { constructor() { throw new RangeError("out of memory"); } };',
  'its wasm does not compile': `const { compile } = WebAssembly;
    WebAssembly.compile = async (bytes) => {
      const module = await compile(bytes);
      if (WebAssembly.Module.imports(module).some(({ kind }) => kind === 'memory')) throw new WebAssembly.CompileError();
      return module;
    };`,
  'a helper cannot start': 'WebAssembly.Instance = class { constructor() { throw new RangeError(); } };',
  'a helper traps': `const { Instance } = WebAssembly;
    WebAssembly.Instance = function (...args) {
      const { exports } = new Instance(...args);
      const table = exports.__indirect_function_table;
      // Functions of three arguments are spared, so that it can wait, and traps only in a task.
      for (let i = 1; i < table.length; i++) if (table.get(i).length !== 3) table.set(i, null);
      return { exports };
    };`,
};

describe.each(entries)('%s gives the same results', (entry) => {
  test.each(Object.keys(faults))('when %s', async (fault) => {
    const folder = mkdtempSync(join(tmpdir(), 'histocut-fault-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const script = join(folder, 'thread.cjs');
    writeFileSync(script, `${faults[fault]}\n${readFileSync(join(root, 'dist/assets/thread.cjs'))}`);
    const output = await runInNode(`
      import * as api from '${entry}';
      import { solveAll } from './tests/package/threaded-calls.js';
      ${faults[fault]}
      api.setAssetUrl((file) => (file === 'thread.cjs' ? ${JSON.stringify(script)} : 'dist/assets/' + file));
      console.log(JSON.stringify(await solveAll(api, 3)));`);
    expect(JSON.parse(output)).toEqual(await (onOneThread ??= solveAll(entries[0][1], 1)));
  });
});

test('where workers are forbidden, one thread does the work', async () => {
  const permission = process.allowedNodeEnvironmentFlags.has('--permission')
    ? '--permission'
    : '--experimental-permission';
  const output = await runInNode(
    `${start}
    const { image, box } = scene({ width: 640, height: 480 });
    console.log((await cutout(image, { box, threads: 3 })).width, helpers.length);`,
    [permission, '--allow-fs-read=*'],
  );
  expect(output).toBe('640 0\n');
});
