// fitPlanes beside Open3D, fitHomographies on AdelaideRMF, what each term contributes, and large inputs.
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fitHomographies, fitPlanes, readDepth, readImage } from 'histocut';
import sharp from 'sharp';
import { matchScene, room } from '../tests/package/fit-scenes.js';
import { caseFolders } from './lib/data.js';
import { correctRegions, misclassified, strayPixels } from './lib/label-scores.js';
import { runOpen3d } from './lib/open3d.js';
import { mean, printTable, sum } from './lib/report.js';

const percent = (share) => `${(100 * share).toFixed(1)}%`;

/** Runs `work` on each case, and gives the results and the mean processor time, like the peer's. */
async function runAll(cases, work) {
  const start = process.cpuUsage();
  const results = [];
  for (const item of cases) results.push(await work(item));
  const { user, system } = process.cpuUsage(start);
  return { results, milliseconds: (user + system) / 1000 / cases.length };
}

async function readIds(path) {
  if (!existsSync(path)) return undefined;
  if ((await sharp(path).metadata()).depth === 'ushort') return (await readDepth(path)).data;
  return new Uint8Array(await sharp(path).extractChannel(0).raw().toBuffer());
}

async function loadFrame(folder) {
  const { fx, fy, cx, cy, depthScale } = JSON.parse(readFileSync(join(folder, 'meta.json'), 'utf8'));
  const picture = ['color.png', 'color.jpg'].map((name) => join(folder, name)).find(existsSync);
  return {
    depth: await readDepth(join(folder, 'depth.png')),
    options: { fx, fy, cx, cy, depthScale, color: picture && (await readImage(picture)) },
    truth: await readIds(join(folder, 'planes.png')),
  };
}

async function loadPair(folder) {
  const lines = readFileSync(join(folder, 'matches.txt'), 'utf8').trim().split('\n');
  const rows = lines.map((line) => line.trim().split(/\s+/).map(Number));
  const view = (name) => (existsSync(join(folder, name)) ? readImage(join(folder, name)) : undefined);
  return {
    name: basename(folder),
    matches: Float64Array.from(rows.flatMap((row) => row.slice(0, 4))),
    truth: rows.map((row) => row[4]),
    views: { left: await view('left.jpg'), right: await view('right.jpg') },
  };
}

const fitFrames = (frames, changes) =>
  runAll(frames, ({ depth, options }) => fitPlanes(depth, { ...options, ...changes }));

function regionScore(frames, results) {
  const scores = frames.map(({ truth }, i) => correctRegions(truth, results[i].regions));
  return percent(sum(scores.map(({ correct }) => correct)) / sum(scores.map(({ total }) => total)));
}

async function besideOpen3d(folders, scans) {
  await fitFrames(scans);
  const ours = await fitFrames(scans);
  const peer = runOpen3d(folders);
  const peerTime = mean(peer.map(({ milliseconds }) => milliseconds));
  const row = (library, results, milliseconds) => ({
    library,
    'regions found': regionScore(scans, results),
    'ms a frame': milliseconds.toFixed(1),
    'times faster': (peerTime / milliseconds).toFixed(0),
  });
  printTable('SegComp ABW', [
    row('Open3D', peer, peerTime),
    row('`fitPlanes`', ours.results, ours.milliseconds),
  ]);
}

const fiveSeeds = [0, 1, 2, 3, 4];

/** The mean over pairs and seeds. */
async function matchScore(pairs, changes, seeds = fiveSeeds) {
  const cases = pairs.flatMap((pair) => seeds.map((seed) => ({ ...pair, seed })));
  const { results, milliseconds } = await runAll(cases, ({ matches, seed }) =>
    fitHomographies(matches, { seed, ...changes }),
  );
  return {
    misclassified: percent(mean(cases.map(({ truth }, i) => misclassified(truth, results[i].labels)))),
    found: mean(results.map(({ homographies }) => homographies.length)).toFixed(1),
    ms: milliseconds.toFixed(0),
  };
}

async function adelaide(pairs) {
  await matchScore(pairs.slice(0, 1));
  const rows = [];
  for (const pair of pairs)
    rows.push({ pair: pair.name, planes: Math.max(...pair.truth), ...(await matchScore([pair])) });
  printTable('AdelaideRMF, mean of 5 seeds', [...rows, { pair: 'mean', ...(await matchScore(pairs)) }]);
}

async function terms(scans, frames, pairs) {
  const variants = {
    'all terms': {},
    '`smoothness: 0`': { smoothness: 0 },
    '`labelCost: 0`': { labelCost: 0 },
    '`outlierCost: 100`': { outlierCost: 100 },
    '`histogramWeight: 0`': { histogramWeight: 0 },
  };
  const rooms = fiveSeeds.map((seed) => room({ noise: 0.005, seed }));
  const rows = [];
  for (const [energy, changes] of Object.entries(variants)) {
    const real = (await fitFrames(frames, changes)).results;
    const rendered = (await fitFrames(rooms, changes)).results;
    rows.push({
      energy,
      'ABW regions found': regionScore(scans, (await fitFrames(scans, changes)).results),
      'real frames: planes': mean(real.map(({ planes }) => planes.length)).toFixed(0),
      'real frames: regions': mean(real.map(({ regions }) => new Set(regions).size - 1)).toFixed(0),
      'noisy room: stray pixels': percent(
        mean(rooms.map(({ truth }, i) => strayPixels(truth, rendered[i].labels))),
      ),
      'matches misclassified': (await matchScore(pairs, changes, [0])).misclassified,
    });
  }
  printTable('What each term contributes', rows);
}

async function sizes(frames, pairs) {
  const rows = [];
  const add = async (input, run) => rows.push({ input, ms: (await run).milliseconds.toFixed(0) });
  await add('Real frames, 640×480', fitFrames(frames, { color: undefined }));
  await add('The same with colour', fitFrames(frames));
  for (const width of [640, 2000, 4600]) {
    await add(
      `A rendered room, ${width}×${width * 0.75}`,
      fitFrames([room({ width })], { color: undefined }),
    );
  }
  for (const count of [1000, 10_000, 100_000]) {
    await add(`${count} matches, half of them wrong`, runAll([matchScene(count).matches], fitHomographies));
  }
  const withViews = pairs.filter(({ views }) => views.left);
  await add(
    'AdelaideRMF with pixel labels',
    runAll(withViews, ({ matches, views }) => fitHomographies(matches, views)),
  );
  printTable('Other inputs', rows);
}

export default async function benchmark(data) {
  const folders = caseFolders(data, 'rgbd/segcomp-abw');
  const scans = await Promise.all(folders.map(loadFrame));
  const frames = await Promise.all(caseFolders(data, 'rgbd/real').map(loadFrame));
  const pairs = await Promise.all(caseFolders(data, 'homography').map(loadPair));
  await besideOpen3d(folders, scans);
  await adelaide(pairs);
  await sizes(frames, pairs);
  await terms(scans, frames, pairs);
}
