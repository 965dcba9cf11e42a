// `auto` with no input beside ISNet, a neural network of 88 MB. ISNet is slow, so it gets every fourth photo.
import { cutout } from './lib/one-thread.js';
import { loadCutoutSet } from './lib/data.js';
import { loadIsNet } from './lib/isnet.js';
import { mean, printTable, timed } from './lib/report.js';
import { compare } from './lib/scores.js';

export default async function benchmark(data) {
  const cases = (await loadCutoutSet(data, 'ecssd')).filter((_, index) => index % 4 === 0);
  const solvers = {
    ISNet: await loadIsNet(),
    auto: async (image) => {
      const { result, milliseconds } = await timed(() => cutout(image));
      return { ...result, milliseconds };
    },
  };
  const rows = [];
  for (const [method, solve] of Object.entries(solvers)) {
    await solve(cases[0].image);
    const runs = [];
    for (const { image, truth } of cases) {
      const { mask, milliseconds } = await solve(image);
      runs.push({ milliseconds, ...compare(mask, truth) });
    }
    const time = mean(runs.map(({ milliseconds }) => milliseconds));
    const speed = `${((rows[0]?.ms ?? time) / time).toFixed(0)}×`;
    rows.push({ method, IoU: mean(runs.map(({ iou }) => iou)).toFixed(3), ms: time.toFixed(1), speed });
  }
  printTable('ecssd, no input', rows);
}
