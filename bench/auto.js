// The accuracy of `auto` from each kind of input, what each of its terms adds, and how steady it is.
import sharp from 'sharp';
import { cutout, readImage } from './lib/one-thread.js';
import { loadCutoutSet } from './lib/data.js';
import { mean, printTable, sum, timed } from './lib/report.js';
import { compare } from './lib/scores.js';

const inputs = {
  box: ({ box }) => ({ box }),
  scribbles: ({ scribbles }) => ({ marks: scribbles }),
  scribbles2: ({ scribbles2 }) => ({ marks: scribbles2 }),
  tap: ({ click }) => ({ strokes: [{ label: 2, radius: 4, points: [click] }] }),
  nothing: () => ({}),
};

const trials = [
  ...['grabcut', 'berkeley', 'gulshan', 'coco'].map((set) => ['box', set]),
  ['scribbles', 'grabcut'],
  ['scribbles2', 'grabcut'],
  ['scribbles', 'gulshan'],
  ['tap', 'ecssd'],
  ['tap', 'coco'],
  ['nothing', 'ecssd'],
];

async function run(cases, input, weights) {
  const runs = [];
  for (const item of cases) {
    const { result, milliseconds } = await timed(() =>
      cutout(item.image, { ...inputs[input](item), ...weights }),
    );
    runs.push({ milliseconds, confidence: result.confidence, iou: compare(result.mask, item.truth).iou });
  }
  return runs;
}

/** Spearman's, for values without ties. */
function rankCorrelation(a, b) {
  const rank = (values, i) => values.filter((value) => value < values[i]).length;
  return 1 - (6 * sum(a.map((_, i) => (rank(a, i) - rank(b, i)) ** 2))) / (a.length ** 3 - a.length);
}

async function accuracy(sets) {
  const rows = [];
  for (const [input, set] of trials) {
    const meanIou = (runs) => mean(runs.map(({ iou }) => iou)).toFixed(3);
    const alone = await run(sets[set], input, { histogramWeight: 0, smoothness: 0 });
    const cut = await run(sets[set], input, { histogramWeight: 0 });
    const runs = await run(sets[set], input);
    const column = (key) => runs.map((each) => each[key]);
    rows.push({
      input,
      set,
      'network alone': meanIou(alone),
      'with the boundary term': meanIou(cut),
      'with histograms too': meanIou(runs),
      confidence: mean(column('confidence')).toFixed(2),
      'its rank correlation': rankCorrelation(column('confidence'), column('iou')).toFixed(2),
      ms: mean(column('milliseconds')).toFixed(0),
    });
  }
  return rows;
}

async function steadiness(cases) {
  const edited = async ({ image: { data, width, height }, box }, edit) => {
    const file = edit(sharp(data, { raw: { width, height, channels: 4 } }).removeAlpha());
    return cutout(await readImage(await file.toBuffer()), { box });
  };
  const changes = {
    'box moved 2 px': ({ image, box }) => cutout(image, { box: { ...box, x: box.x + 2, y: box.y + 2 } }),
    'JPEG 85': (item) => edited(item, (photo) => photo.jpeg({ quality: 85 })),
    grey: (item) => edited(item, (photo) => photo.greyscale().png()),
    'a third as bright': (item) => edited(item, (photo) => photo.linear(1 / 3).png()),
    async mirrored({ image, box }) {
      const { mask, width } = await edited(
        { image, box: { ...box, x: image.width - box.x - box.width } },
        (photo) => photo.flop().png(),
      );
      return { mask: mask.map((_, i) => mask[i + width - 1 - 2 * (i % width)]) };
    },
  };
  const unsteady = Object.fromEntries(Object.keys(changes).map((name) => [name, 0]));
  for (const item of cases) {
    const { mask } = await cutout(item.image, { box: item.box });
    for (const [name, change] of Object.entries(changes)) {
      if (compare((await change(item)).mask, mask).iou < 0.85) unsteady[name]++;
    }
  }
  return Object.entries(unsteady).map(([change, count]) => ({
    change,
    '%': ((100 * count) / cases.length).toFixed(1),
  }));
}

export default async function benchmark(data) {
  const sets = {};
  for (const [, set] of trials) sets[set] ??= await loadCutoutSet(data, set);
  printTable('Mean IoU', await accuracy(sets));
  printTable(
    'Masks under IoU 0.85 of the first, on berkeley and gulshan',
    await steadiness([...sets.berkeley, ...sets.gulshan]),
  );
}
