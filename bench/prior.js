// `auto` from a prior that is the truth, spoiled in several ways.
import sharp from 'sharp';
import { cutout } from './lib/one-thread.js';
import { loadCutoutSet } from './lib/data.js';
import { mean, printTable, timed } from './lib/report.js';
import { compare } from './lib/scores.js';

async function edited({ data, width, height }, edit) {
  const picture = edit(sharp(data, { raw: { width, height, channels: 1 } }));
  const { data: bytes, info } = await picture.extractChannel(0).raw().toBuffer({ resolveWithObject: true });
  return { data: bytes, width: info.width, height: info.height };
}

const resized = (plane, width, height) =>
  edited(plane, (picture) => picture.resize(width, height, { fit: 'fill', kernel: 'linear' }));
const blurred = (plane, sigma) => edited(plane, (picture) => picture.blur(sigma));

/** Each value is the mean of the pixels under it. */
function averaged({ data, width, height }, size) {
  const [sums, counts] = [new Float64Array(size * size), new Float64Array(size * size)];
  data.forEach((value, i) => {
    const cell =
      Math.floor((Math.floor(i / width) * size) / height) * size + Math.floor(((i % width) * size) / width);
    sums[cell] += value;
    counts[cell]++;
  });
  return { data: Uint8Array.from(sums, (sum, i) => Math.round(sum / counts[i])), width: size, height: size };
}

const spoilers = {
  '16×16, by area': (truth) => averaged(truth, 16),
  '16×16, by a triangle filter': (truth) => resized(truth, 16, 16),
  'blurred, σ = 12': (truth) => blurred(truth, 12),
  'blurred, σ = 6, with noise of ±0.4': async (truth) => {
    const soft = await blurred(truth, 6);
    return {
      ...soft,
      data: Uint8ClampedArray.from(soft.data, (value, i) => value + ((Math.sin(i) * 1e4) % 1) * 102),
    };
  },
  'hard, moved by 4 pixels': (truth) => ({
    ...truth,
    data: truth.data.map((_, i) => truth.data[i - 4] ?? 0),
  }),
};

export default async function benchmark(data) {
  const cases = await loadCutoutSet(data, 'msra');
  const rows = [];
  for (const [name, spoil] of Object.entries(spoilers)) {
    const [before, after, times] = [[], [], []];
    for (const { image, truth } of cases) {
      const prior = await spoil({ ...image, data: truth });
      const upsampled = await resized(prior, image.width, image.height);
      const { result, milliseconds } = await timed(() => cutout(image, { prior }));
      before.push(
        compare(
          upsampled.data.map((value) => value >> 7),
          truth,
        ).iou,
      );
      after.push(compare(result.mask, truth).iou);
      times.push(milliseconds);
    }
    rows.push({
      prior: name,
      'its IoU': mean(before).toFixed(3),
      "auto's": mean(after).toFixed(3),
      'gap left': ((1 - mean(after)) / (1 - mean(before))).toFixed(2),
      ms: mean(times).toFixed(0),
    });
  }
  printTable('msra, from a prior', rows);

  const scores = [];
  for (const { image, truth } of await loadCutoutSet(data, 'ecssd')) {
    scores.push(compare((await cutout(image, { prior: { ...image, data: truth } })).mask, truth).iou);
  }
  printTable('ecssd, from the truth itself', [{ IoU: mean(scores).toFixed(4) }]);
}
