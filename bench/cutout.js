// Accuracy and time of every cut-out method beside opencv.js.
import { cutout } from './lib/one-thread.js';
import { loadCutoutSet } from './lib/data.js';
import { OpenCvGrabCut } from './lib/opencv-grabcut.js';
import { loadOpenCv } from './lib/opencv.js';
import { mean, printTable, timed } from './lib/report.js';
import { boxError, compare } from './lib/scores.js';

const inputs = [
  ['grabcut', 'box'],
  ['berkeley', 'box'],
  ['grabcut', 'scribbles'],
  ['grabcut', 'scribbles2'],
  ['gulshan', 'scribbles'],
];

async function compareMethods(cv, cases, input) {
  const evidence = (item) => (input === 'box' ? { box: item.box } : { marks: item[input] });
  const solvers = {
    'opencv.js': (item) => {
      const peer = new OpenCvGrabCut(cv, item.image, evidence(item));
      const { mask } = peer;
      peer.delete();
      return { mask };
    },
  };
  for (const method of ['auto', 'onecut', 'grabcut', 'ftr']) {
    solvers[method] = (item) => cutout(item.image, { ...evidence(item), method });
  }
  const rows = [];
  for (const [method, solve] of Object.entries(solvers)) {
    for (const item of cases.slice(0, 2)) await solve(item);
    const runs = [];
    for (const item of cases) {
      const { result, milliseconds } = await timed(() => solve(item));
      runs.push({
        milliseconds,
        iou: compare(result.mask, item.truth).iou,
        error: boxError(result.mask, item),
      });
    }
    const average = (key) => mean(runs.map((run) => run[key]));
    const time = average('milliseconds');
    rows.push({
      method,
      'error %': average('error').toFixed(2),
      IoU: average('iou').toFixed(3),
      ms: time.toFixed(1),
      speed: `${((rows[0]?.ms ?? time) / time).toFixed(1)}×`,
    });
  }
  return rows;
}

export default async function benchmark(data) {
  const cv = await loadOpenCv();
  for (const [set, input] of inputs) {
    printTable(`${set}, ${input}`, await compareMethods(cv, await loadCutoutSet(data, set), input));
  }

  const published = (await loadCutoutSet(data, 'grabcut')).find(({ name }) => name === '326038');
  if (!published) return;
  const { mask } = await cutout(published.image, { box: published.box, method: 'onecut' });
  printTable('onecut on image 326038', [
    { 'wrong pixels': compare(mask, published.truth).wrong, 'error %': boxError(mask, published).toFixed(2) },
  ]);
}
