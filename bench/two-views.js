// `matchFeatures` beside OpenCV's native SIFT, `rectify`, and `stereo` on pairs that are out of alignment.
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { matchFeatures, readImage, rectify } from 'histocut';
import { caseFolders } from './lib/data.js';
import { buildPeer } from './lib/native-opencv.js';
import { mean, median, printTable } from './lib/report.js';
import { badPixels, loadPair, match } from './lib/stereo-pairs.js';

const times = (h, x, y) => [0, 3, 6].map((i) => h[i] * x + h[i + 1] * y + h[i + 2]);
const rowUnder = (h, x, y) => times(h, x, y)[1] / times(h, x, y)[2];

/** The result, and the least processor time of some runs. The first ones wait for the optimising compiler. */
async function bestOf(work) {
  let [result, milliseconds] = [undefined, Infinity];
  for (let run = 0; run < 8; run++) {
    const start = process.cpuUsage();
    result = await work();
    const { user, system } = process.cpuUsage(start);
    milliseconds = Math.min(milliseconds, (user + system) / 1000);
  }
  return { ...result, milliseconds };
}

/** How many matches lie within 2 pixels of their epipolar line, of how many. */
function correctOf(matches, fundamental) {
  let correct = 0;
  for (let i = 0; i < matches.length; i += 4) {
    const [a, b, c] = times(fundamental, matches[i], matches[i + 1]);
    if (Math.abs(a * matches[i + 2] + b * matches[i + 3] + c) < 2 * Math.hypot(a, b)) correct++;
  }
  return `${correct} of ${matches.length / 4}`;
}

async function compare(folder, sift) {
  const [left, right] = await Promise.all(
    ['left', 'right'].map((side) => readImage(join(folder, `${side}.jpg`))),
  );
  const truth = readFileSync(join(folder, 'matches.txt'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number))
    .filter((row) => row[4] > 0);
  const peer = sift(
    [left.width, left.height, truth.length],
    [left.data, right.data, Float32Array.from(truth.flatMap((row) => row.slice(0, 4)))],
  );
  const fundamental = peer.subarray(1, 10);
  const ours = await bestOf(() => matchFeatures(left, right, { threads: 1 }));
  const { homographies, milliseconds } = await bestOf(() => rectify(left, right, { threads: 1 }));
  const gaps = truth.map(([x1, y1, x2, y2]) =>
    Math.abs(rowUnder(homographies[0], x1, y1) - rowUnder(homographies[1], x2, y2)),
  );
  return {
    pair: basename(folder),
    'SIFT, ms': peer[0].toFixed(0),
    'matchFeatures, ms': ours.milliseconds.toFixed(0),
    ratio: (peer[0] / ours.milliseconds).toFixed(1),
    'SIFT, correct': correctOf(peer.subarray(10), fundamental),
    'matchFeatures, correct': correctOf(ours.matches, fundamental),
    'rectify, ms': milliseconds.toFixed(0),
    'row gap, px': median(gaps).toFixed(2),
  };
}

/** The view moved down and turned about its centre, bilinearly, with black where it has no pixels. */
function misaligned({ data, width, height }, rows, degrees) {
  const moved = new Uint8ClampedArray(data.length);
  const [cos, sin] = [Math.cos, Math.sin].map((f) => f((degrees * Math.PI) / 180));
  for (let pixel = 0; pixel < width * height; pixel++) {
    const [x, y] = [(pixel % width) - (width - 1) / 2, Math.floor(pixel / width) - rows - (height - 1) / 2];
    const [u, v] = [cos * x + sin * y + (width - 1) / 2, cos * y - sin * x + (height - 1) / 2];
    moved[4 * pixel + 3] = 255;
    if (u < 0 || v < 0 || u > width - 1 || v > height - 1) continue;
    for (let channel = 0; channel < 3; channel++) {
      const at = (column, row) => data[4 * (row * width + column) + channel];
      const along = (row) => at(Math.floor(u), row) * (1 - (u % 1)) + at(Math.ceil(u), row) * (u % 1);
      moved[4 * pixel + channel] = along(Math.floor(v)) * (1 - (v % 1)) + along(Math.ceil(v)) * (v % 1);
    }
  }
  return { data: moved, width, height };
}

export default async function benchmark(data) {
  const sift = buildPeer('sift');
  const rows = [];
  for (const folder of caseFolders(data, 'homography')) {
    if (existsSync(join(folder, 'left.jpg'))) rows.push(await compare(folder, sift));
  }
  printTable('Matching and rectifying AdelaideRMF', rows);

  const pairs = await Promise.all(
    caseFolders(data, 'stereo/middlebury-more').map((folder) => loadPair(folder, ['nonocc'])),
  );
  const faults = [];
  for (const [fault, ...move] of [
    ['none', 0, 0],
    ['4 rows', 4, 0],
    ['a roll of 1°', 0, 1],
  ]) {
    const bad = [];
    for (const pair of pairs) {
      const { disparity } = await match({ ...pair, right: misaligned(pair.right, ...move) });
      bad.push(badPixels(pair, disparity)[0]);
    }
    faults.push({
      fault,
      'bad %': mean(bad).toFixed(2),
      ...Object.fromEntries(pairs.map(({ name }, i) => [name, bad[i].toFixed(1)])),
    });
  }
  printTable('stereo with the right view out of alignment, middlebury-more', faults);
}
