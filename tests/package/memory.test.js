import { describe, expect, test } from 'vitest';
import { runInNode } from './support.js';

// Each test has a process of its own.
const prelude = (entry) => `
  import { setTimeout as sleep } from 'node:timers/promises';
  import { createEditor, cutout } from '${entry}';
  import { scene } from './tests/package/scenes.js';
  const { image, box, objectStroke } = scene({ width: 192, height: 144 });
  const megabytes = () => (gc(), process.memoryUsage.rss() / 2 ** 20);
`;

describe.each(['histocut', 'histocut/worker'])('%s', (entry) => {
  test.each([
    ['calls', 'await cutout(image, { box })'],
    [
      'failed and aborted calls',
      'await cutout(image, i % 2 ? { box: { ...box, width: 0 } } : { box, onProgress() { throw 0; } }).catch(() => {})',
    ],
    ['disposed editors', '(await createEditor(image, { box })).dispose()'],
    ['dropped editors', 'await (await createEditor(image)).addStroke(objectStroke)'],
  ])('memory stays flat over 250 %s', async (_, statement) => {
    const growth = await runInNode(
      `${prelude(entry)}
      const repeat = async (times) => { for (let i = 0; i < times; i++) { ${statement}; if (i % 12 === 0) gc(); } };
      await repeat(100);
      const before = megabytes();
      await repeat(250);
      console.log(megabytes() - before);`,
      ['--expose-gc'],
    );
    // To leak the image alone would add 26.
    expect(Number(growth)).toBeLessThan(20);
  });

  test('running out of memory is too-large, and the next call works', async () => {
    const output = await runInNode(
      `${prelude(entry)}
      const editor = await createEditor(image, { box });
      const large = scene({ width: 2400, height: 2000 });
      await cutout(large.image, { box: large.box, method: 'onecut' }).catch((error) => console.log(error.code));
      await editor.addStroke(objectStroke);
      console.log((await cutout(image, { box })).width);`,
      ['--wasm-max-mem-pages=640'],
    );
    expect(output).toBe('too-large\n192\n');
  });
});

test('the memory of a huge photo is given back once the module is idle', async () => {
  const freed = await runInNode(
    `${prelude('histocut')}
    const large = { data: new Uint8Array(8000 * 5000 * 4).fill(255), width: 8000, height: 5000 };
    await cutout(large, { box });
    gc();
    await sleep(200);
    const before = megabytes();
    await sleep(2500);
    gc();
    await sleep(500);
    console.log(before - megabytes());
    await cutout(image, { box });`,
    ['--expose-gc'],
  );
  expect(Number(freed)).toBeGreaterThan(120);
});

const mixedPrelude = `${prelude('histocut')}
  import * as api from 'histocut';
  import { mixedCalls } from './tests/package/mixed-calls.js';
`;

// Threads keep a few freed blocks each, in an order that varies, which can cost one step of growth.
test.each([
  ['one thread', './bench/lib/one-thread.js', 1],
  ['all threads', 'histocut', 1.14],
])('no wasm memory leaks over 1,000 mixed calls on %s', async (_, entry, allowance) => {
  const output = await runInNode(
    `${mixedPrelude}
    const memories = [];
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = async (...args) => {
      const instance = await instantiate(...args);
      memories.push(args[1].env.memory);
      return instance;
    };
    const calls = Object.values(mixedCalls(await import('${entry}')));
    const repeat = async (times) => {
      for (let i = 0; i < times; i++) await calls[i % calls.length]();
      return { wasm: memories.map(({ buffer }) => buffer.byteLength), process: megabytes() };
    };
    console.log(JSON.stringify([await repeat(200), await repeat(1000)]));`,
    ['--expose-gc'],
  );
  const [before, after] = JSON.parse(output);
  expect(before.wasm).not.toEqual([]);
  after.wasm.forEach((bytes, i) => expect(bytes).toBeLessThanOrEqual(allowance * before.wasm[i]));
  expect(after.process - before.process).toBeLessThan(20);
});

test('under a memory cap each function is refused, and then works on a small input', async () => {
  const names = [
    'cutout',
    'editor',
    'matte',
    'segment',
    'minCut',
    'minimize',
    'stereo',
    'pointCloud',
    'planes',
  ];
  const output = await runInNode(
    `${mixedPrelude}
    const [small, large] = [mixedCalls(api), mixedCalls(api, 1600)];
    for (const name of ${JSON.stringify(names)}) {
      console.log(name, await large[name]().then(() => 'fitted', (error) => error.code));
      await small[name]();
    }`,
    ['--wasm-max-mem-pages=240'],
  );
  expect(output).toBe(names.map((name) => `${name} too-large\n`).join(''));
});
