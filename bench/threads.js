// Two threads against one, by the clock.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as direct from 'histocut';
import * as worker from 'histocut/worker';
import { caseFolders, loadLargePhoto } from './lib/data.js';
import { median, printTable, timed } from './lib/report.js';

async function compare(call, rounds, work) {
  const times = [[], []];
  // The first round starts the helper, and waits for the engine's optimising compiler.
  for (let round = 0; round <= rounds; round++) {
    for (const threads of [1, 2]) times[threads - 1].push((await timed(() => work(threads))).milliseconds);
  }
  const [one, two] = times.map((each) => median(each.slice(1)));
  return { call, 'one, ms': one.toFixed(0), 'two, ms': two.toFixed(0), ratio: (one / two).toFixed(2) };
}

async function loadPair(folder) {
  const [left, right] = await Promise.all(
    ['left.png', 'right.png'].map((name) => direct.readImage(join(folder, name))),
  );
  return {
    left,
    right,
    maxDisparity: JSON.parse(readFileSync(join(folder, 'meta.json'), 'utf8')).maxDisparity,
  };
}

export default async function benchmark(data) {
  const rows = [];
  for (const name of ['sign.jpg', 'dahlia.jpg', 'petals.jpg', 'lantern.jpg']) {
    const { image, box } = await loadLargePhoto(data, name);
    const label = `${((image.width * image.height) / 1e6).toFixed(0)} MP`;
    rows.push(await compare(`cutout, ${label}`, 15, (threads) => direct.cutout(image, { box, threads })));
    if (name !== 'lantern.jpg') continue;
    rows.push(
      await compare(`cutout, ${label}, worker entry`, 15, (threads) =>
        worker.cutout(image, { box, threads }),
      ),
    );
    const mask = await direct.cutout(image, { box });
    rows.push(await compare(`matte, ${label}`, 5, (threads) => direct.matte(image, { mask, threads })));
  }
  for (const set of ['middlebury-v2', 'kitti']) {
    const pairs = await Promise.all(caseFolders(data, join('stereo', set)).slice(0, 4).map(loadPair));
    for (const method of ['auto', 'slanted', 'sgm']) {
      const matchAll = async (threads) => {
        for (const { left, right, maxDisparity } of pairs)
          await direct.stereo(left, right, { method, minDisparity: 0, maxDisparity, threads });
      };
      rows.push(await compare(`stereo ${method}, four pairs of ${set}`, method === 'auto' ? 1 : 3, matchAll));
    }
  }
  printTable('Threads', rows);
}
