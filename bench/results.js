// matte beside pymatting, and every function of docs/results.md on small and large inputs.
import { basename, join } from 'node:path';
import sharp from 'sharp';
import { fromCocoRle, matte, readImage, toCocoRle, toPolygons, toSvgPath } from './lib/one-thread.js';
import { caseFolders, readPlane } from './lib/data.js';
import { runPymatting } from './lib/pymatting.js';
import { mean, median, printTable } from './lib/report.js';

/** Processor time, like the peer's, so that a busy machine matters less. */
async function timed(work) {
  const start = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(start);
  return { result, milliseconds: (user + system) / 1000 };
}

/** The result, and the median time of three runs. */
async function steady(work) {
  const runs = [await timed(work), await timed(work), await timed(work)];
  return { result: runs[0].result, milliseconds: median(runs.map((run) => run.milliseconds)) };
}

const isUnknown = (value) => value !== 0 && value !== 255;
const thresholded = (alpha) => alpha.map((value) => (value >= 128 ? 255 : 0));

/** The summed error of the whole image, over the number of pixels that the trimap leaves unknown. */
function alphaError(alpha, truth, trimap, counts = () => true) {
  const total = truth.reduce(
    (sum, value, i) => sum + (counts(trimap[i]) ? Math.abs(value - alpha[i]) : 0),
    0,
  );
  return total / 255 / trimap.filter(isUnknown).length;
}

/** Adds a row of means. Errors get four decimals and times none. */
function printCases(title, folders, rows) {
  const means = Object.fromEntries(
    Object.keys(rows[0]).map((key) => [key, mean(rows.map((row) => row[key]))]),
  );
  const names = [...folders.map((folder) => basename(folder)), 'mean'];
  const spell = ([key, value]) => [key, value.toFixed(key.endsWith('ms') ? 0 : 4)];
  printTable(
    title,
    [...rows, means].map((row, i) => ({
      case: names[i],
      ...Object.fromEntries(Object.entries(row).map(spell)),
    })),
  );
  return means;
}

async function loadCase(folder, trimapName) {
  return {
    image: await readImage(join(folder, 'image.png')),
    truth: (await readPlane(join(folder, 'alpha.png'))).data,
    trimap: (await readPlane(join(folder, `${trimapName}.png`))).data,
  };
}

async function fromTrimaps(folders, trimapName) {
  const peer = runPymatting(folders, trimapName);
  const rows = [];
  for (const [i, folder] of folders.entries()) {
    const { image, truth, trimap } = await loadCase(folder, trimapName);
    const { result, milliseconds } = await steady(() => matte(image, { trimap }));
    rows.push({
      error: alphaError(result.alpha, truth, trimap, isUnknown),
      'pymatting error': peer[i].error,
      ms: milliseconds,
      'pymatting ms': peer[i].milliseconds,
    });
  }
  const means = printCases(`matte from ${trimapName}.png`, folders, rows);
  console.log(`\n${(means['pymatting ms'] / means.ms).toFixed(1)}× as fast as pymatting`);
}

async function fromMasks(folders) {
  const rows = [];
  for (const folder of folders) {
    const { image, truth, trimap } = await loadCase(folder, 'trimap');
    const mask = thresholded(truth);
    const { result, milliseconds } = await steady(() => matte(image, { mask }));
    rows.push({
      error: alphaError(result.alpha, truth, trimap),
      "the mask's error": alphaError(mask, truth, trimap),
      ms: milliseconds,
    });
  }
  printCases('matte from the true alpha, thresholded', folders, rows);
}

async function timeFormats(mask) {
  const milliseconds = async (work) => (await steady(work)).milliseconds.toFixed(1);
  const rle = await toCocoRle(mask);
  const polygons = await toPolygons(mask);
  return {
    toCocoRle: await milliseconds(() => toCocoRle(mask)),
    fromCocoRle: await milliseconds(() => fromCocoRle(rle)),
    toPolygons: await milliseconds(() => toPolygons(mask)),
    'tolerance 1': await milliseconds(() => toPolygons(mask, { tolerance: 1 })),
    toSvgPath: await milliseconds(() => toSvgPath(polygons)),
  };
}

async function bySize(folder) {
  const rows = [];
  for (const [width, height] of [
    [800, 533],
    [2400, 1600],
    [6000, 4000],
  ]) {
    const enlarged = (file) => sharp(join(folder, file)).resize(width, height, { fit: 'fill' }).raw();
    const image = { data: await enlarged('image.png').ensureAlpha().toBuffer(), width, height };
    const mask = {
      mask: thresholded(await enlarged('alpha.png').extractChannel(0).toBuffer()),
      width,
      height,
    };
    const { milliseconds } = await steady(() => matte(image, { mask }));
    rows.push({ input: `${width}×${height}`, matte: milliseconds.toFixed(0), ...(await timeFormats(mask)) });
  }
  for (const side of [316, 1000]) {
    let state = 1;
    const random = () => (state = (Math.imul(state, 1664525) + 1013904223) | 0) >>> 31;
    const mask = { mask: Uint8Array.from({ length: side * side }, random), width: side, height: side };
    rows.push({ input: `${side}×${side} of noise`, ...(await timeFormats(mask)) });
  }
  printTable(`Milliseconds by size, from a mask: ${basename(folder)} resized, and noise`, rows);
}

export default async function benchmark(data) {
  const folders = caseFolders(data, 'matting');
  await fromTrimaps(folders, 'trimap');
  await fromTrimaps(folders, 'trimap2');
  await fromMasks(folders);
  await bySize(folders.at(1) ?? folders[0]);
}
