// The same calls on one photo through native C++, Node, the worker entry in Chromium, and the command line.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import sharp from 'sharp';
import { nativeTree } from '../scripts/lib/cmake.js';
import { root } from '../scripts/lib/shell.js';
import { ensureChromium } from '../scripts/lib/toolchain.js';
import { isolation, launchChromium, serveFolder } from '../tests/package/static-site.js';
import { calls, hintsFor } from './lib/calls.js';
import { timeCall } from './lib/one-call.js';
import { inputFolder, sizes } from './lib/patterns.js';
import { median, printTable, significant, timed } from './lib/report.js';

const usual = sizes['0.3 MP'];

function native(folder) {
  const { folder: built, env, build } = nativeTree('bench', '-DHISTOCUT_BENCH=ON');
  build('bench_calls');
  const output = execFileSync(join(built, 'bench/native/bench_calls'), [folder, ...usual], {
    env,
    encoding: 'utf8',
  });
  return Object.fromEntries(
    output
      .trim()
      .split('\n')
      .map((line) => line.split('\t'))
      .map(([name, time]) => [name, Number(time)]),
  );
}

/** Runs in the page. */
async function timeInPage([path, size]) {
  const api = await import('/dist/browser/worker.js');
  const { bestTime, calls: all, loadInput } = await import('/bench/lib/calls.js');
  const input = await loadInput(async (name) => (await fetch(`/${path}/${name}`)).arrayBuffer(), size);
  const times = {};
  for (const [name, prepare] of Object.entries(all)) {
    const work = await prepare(api, input);
    await work();
    times[name] = await bestTime(work);
  }
  return times;
}

async function inChromium(folder, headers) {
  const site = await serveFolder(root, { headers, pages: { '/index.html': '' } });
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.goto(site.url);
    return await page.evaluate(timeInPage, [relative(root, folder), usual]);
  } finally {
    await browser.close();
    site.close();
  }
}

/** Whole runs of the program, with Node's start, decoding and encoding. */
async function commandLine(data, size) {
  const folder = await inputFolder(data, 'photo', sizes[size]);
  const [width, height] = sizes[size];
  const [left, right, depth] = ['left.jpg', 'right.jpg', 'depth.png'].map((name) => join(folder, name));
  for (const path of [left, right]) {
    await sharp(readFileSync(path.replace('.jpg', '')), { raw: { width, height, channels: 4 } }).toFile(path);
  }
  const depths = new Uint16Array(new Uint8Array(readFileSync(join(folder, 'depth'))).buffer);
  await sharp(depths, { raw: { width, height, channels: 1 } })
    .toColourspace('grey16')
    .toFile(depth);
  const cut = ['cutout', left, '--box', Object.values(hintsFor({ width, height }).box).join()];
  const commands = {
    'cutout to PNG': cut,
    'cutout to SVG': [...cut, '--format', 'svg'],
    'cutout --soft': [...cut, '--soft'],
    ...(size !== '24 MP' && { stereo: ['stereo', left, right], planes: ['planes', depth] }),
  };
  const row = { size };
  for (const [name, args] of Object.entries(commands)) {
    const times = [];
    do {
      const run = () => execFileSync(process.execPath, [join(root, 'dist/node/cli.js'), ...args, '--quiet']);
      times.push((await timed(run)).milliseconds);
    } while (times.length < 3 && times[0] < 3000);
    row[name] = median(times).toFixed(0);
  }
  return row;
}

export default async function benchmark(data) {
  ensureChromium();
  const folder = await inputFolder(data, 'photo', usual);
  const [natively, plain, isolated] = [
    native(folder),
    await inChromium(folder),
    await inChromium(folder, isolation),
  ];
  const rows = [];
  for (const call of Object.keys(calls)) {
    const [one, two] = [
      await timeCall(data, call, 'photo', usual, 1),
      await timeCall(data, call, 'photo', usual, 2),
    ];
    rows.push({
      call,
      native: significant(natively[call]),
      Node: significant(one.milliseconds),
      'over native': (one.milliseconds / natively[call]).toFixed(2),
      'Node, two threads': significant(two.milliseconds),
      'Chromium worker': significant(plain[call]),
      'on an isolated page': significant(isolated[call]),
    });
  }
  printTable('A 640×480 photo, ms', rows);
  const runs = [];
  for (const size of Object.keys(sizes)) runs.push(await commandLine(data, size));
  printTable('The command line, ms', runs);
}
