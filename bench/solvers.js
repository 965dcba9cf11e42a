// `minimize` in wasm: the stereo energy of Nilsson 2015 (3.2) on the Middlebury pairs, and denoising.
// bench/native/ compares the same solvers with Boykov and Kolmogorov's.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { minimize, readImage } from 'histocut';
import { caseFolders } from './lib/data.js';
import { printTable, timed } from './lib/report.js';

const greyOf = ({ data, width, height }) =>
  Float32Array.from(
    { length: width * height },
    (_, i) => (data[4 * i] + data[4 * i + 1] + data[4 * i + 2]) / 3,
  );

/** Each pixel's 3×3 patch, with mean 0 and length 1; a flat one is all 0. */
function unitPatches(image) {
  const { width, height } = image;
  const grey = greyOf(image);
  const clamp = (value, size) => Math.min(Math.max(value, 0), size - 1);
  return Array.from(grey, (_, site) => {
    const [x, y] = [site % width, Math.floor(site / width)];
    const patch = Array.from(
      { length: 9 },
      (_, i) => grey[clamp(y + Math.floor(i / 3) - 1, height) * width + clamp(x + (i % 3) - 1, width)],
    );
    const mean = patch.reduce((a, b) => a + b) / 9;
    const length = Math.max(Math.hypot(...patch.map((value) => value - mean)), 0.01);
    return patch.map((value) => (value - mean) / length);
  });
}

async function stereoEnergy(folder) {
  const image = await readImage(join(folder, 'left.png'));
  const { data, width, height } = image;
  const labelCount = JSON.parse(readFileSync(join(folder, 'meta.json'), 'utf8')).maxDisparity + 1;
  const [left, right] = [image, await readImage(join(folder, 'right.png'))].map(unitPatches);
  const unary = new Float32Array(width * height * labelCount);
  left.forEach((patch, site) => {
    for (let d = 0; d < labelCount && d <= site % width; d++) {
      for (let i = 0; i < 9; i++) unary[site * labelCount + d] -= 8 * patch[i] * right[site - d][i];
    }
  });
  const bins = Uint16Array.from(
    left,
    (_, i) => ((data[4 * i] >> 4) << 8) | (data[4 * i + 1] & 240) | (data[4 * i + 2] >> 4),
  );
  return { image, bins, problem: { labelCount, unary, grid: { width, height } } };
}

/** The image in `labelCount` grey levels, with uniform noise of a fifth of them either way. */
function denoising(image, labelCount) {
  const noisy = greyOf(image).map((grey, i) => (grey / 256 + ((Math.sin(i) * 1e4) % 1) / 5) * labelCount);
  const unary = Float32Array.from(
    { length: noisy.length * labelCount },
    (_, i) => (noisy[Math.floor(i / labelCount)] - (i % labelCount)) ** 2 / 4,
  );
  return { labelCount, unary, grid: { width: image.width, height: image.height } };
}

export default async function benchmark(data) {
  const rows = [];
  const run = async (name, term, problem) => {
    const { result, milliseconds } = await timed(() => minimize(problem));
    const { method, iterations, energy } = result;
    rows.push({
      problem: name,
      labels: problem.labelCount,
      energy: term,
      method,
      sweeps: iterations,
      total: energy.total.toFixed(0),
      ms: milliseconds.toFixed(0),
    });
  };
  for (const folder of caseFolders(data, 'stereo/middlebury-v2')) {
    const name = basename(folder);
    const { image, bins, problem } = await stereoEnergy(folder);
    const pairwise = { type: 'linear', weight: 3, truncate: 2 };
    if (rows.length === 0) await minimize({ ...problem, pairwise, maxIterations: 1 });
    await run(name, 'truncated linear', { ...problem, pairwise });
    await run(name, 'with the histogram term', { ...problem, pairwise, histogram: { bins } });
    if (name !== 'tsukuba') continue;
    await run('denoising', 'linear', { ...denoising(image, 32), pairwise: { type: 'linear' } });
    await run('denoising', 'truncated quadratic', {
      ...denoising(image, 32),
      pairwise: { type: 'quadratic', weight: 0.5, truncate: 9 },
    });
  }
  printTable('minimize', rows);
}
