// `segment` beside `cutout`: on collages of GrabCut photos with their fuller scribbles, and with two labels.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { cutout, readImage, segment } from './lib/one-thread.js';
import { caseFolders, loadCutoutSet, readPlane } from './lib/data.js';
import { mean, printTable, sum, timed } from './lib/report.js';
import { compare } from './lib/scores.js';

const only = (labels, value) => labels.map((label) => (label === value ? 255 : 0));

/** The photos on a grid of about `pixels`. Label 1 is every background, and photo i's object is label i + 2. */
async function collage(cases, pixels) {
  const columns = cases.length === 4 ? 2 : 3;
  const rows = Math.ceil(cases.length / columns);
  const cell = Math.round(Math.sqrt(pixels / (columns * rows)));
  const [width, height] = [columns * cell, rows * cell];
  const image = { data: new Uint8Array(width * height * 4).fill(255), width, height };
  const marks = new Uint8Array(width * height);
  const truths = cases.map(() => new Uint8Array(width * height));
  for (const [index, item] of cases.entries()) {
    const paste = async (target, source, channels) => {
      const raw = { width: item.image.width, height: item.image.height, channels };
      const resized = sharp(source, { raw }).resize(cell, cell, {
        fit: 'fill',
        kernel: channels === 1 ? 'nearest' : 'cubic',
      });
      const data = await (channels === 1 ? resized.extractChannel(0) : resized).raw().toBuffer();
      const corner = Math.floor(index / columns) * cell * width + (index % columns) * cell;
      for (let y = 0; y < cell; y++) {
        target.set(
          data.subarray(y * cell * channels, (y + 1) * cell * channels),
          (corner + y * width) * channels,
        );
      }
    };
    await paste(image.data, item.image.data, 4);
    await paste(
      marks,
      item.scribbles2.map((mark) => (mark === 2 ? index + 2 : mark)),
      1,
    );
    await paste(truths[index], item.truth, 1);
  }
  return { image, marks, truths };
}

async function compareOnCollages(cases, pixels) {
  const [joint, separate, costs] = [[], [], []];
  for (
    let first = 0, count = 3;
    first + count <= cases.length;
    first += count, count = 3 + ((count - 2) % 4)
  ) {
    const { image, marks, truths } = await collage(cases.slice(first, first + count), pixels);
    if (first === 0) await segment(image, { marks });
    const together = await timed(() => segment(image, { marks }));
    const times = [];
    for (const [index, truth] of truths.entries()) {
      const binary = marks.map((mark) => (mark === index + 2 ? 2 : Math.min(mark, 1)));
      const { result, milliseconds } = await timed(() => cutout(image, { marks: binary }));
      times.push(milliseconds);
      separate.push(compare(result.mask, truth).iou);
      joint.push(compare(only(together.result.labels, index + 2), truth).iou);
    }
    costs.push({ time: together.milliseconds, allowance: (count + 1) * mean(times) });
  }
  return {
    megapixels: pixels / 1e6,
    'segment IoU': mean(joint).toFixed(3),
    'cutout IoU': mean(separate).toFixed(3),
    'segment ms': mean(costs.map(({ time }) => time)).toFixed(0),
    'time over labels × auto': (
      sum(costs.map(({ time }) => time)) / sum(costs.map(({ allowance }) => allowance))
    ).toFixed(2),
  };
}

async function compareOnTwoLabels(cases, input) {
  const [joint, binary] = [[], []];
  for (const { image, truth, [input]: marks } of cases) {
    joint.push(compare(only((await segment(image, { marks })).labels, 2), truth).iou);
    binary.push(compare((await cutout(image, { marks })).mask, truth).iou);
  }
  return { input, 'segment IoU': mean(joint).toFixed(3), 'cutout IoU': mean(binary).toFixed(3) };
}

/** Each case of `cutout/instances` has `objects.png`, which numbers the objects (255 is not scored), and `boxes.json`. */
async function compareOnBoxes(data) {
  const [joint, separate] = [[], []];
  for (const folder of caseFolders(data, 'cutout/instances')) {
    const image = await readImage(join(folder, 'image.jpg'));
    const { data: objects } = await readPlane(join(folder, 'objects.png'));
    const boxes = JSON.parse(readFileSync(join(folder, 'boxes.json'), 'utf8'));
    const { labels } = await segment(image, { boxes });
    for (const { label, ...box } of boxes) {
      const truth = objects.map((value) => (value === 255 ? 128 : value === label ? 255 : 0));
      joint.push(compare(only(labels, label), truth).iou);
      separate.push(compare((await cutout(image, { box })).mask, truth).iou);
    }
  }
  return {
    objects: joint.length,
    'segment IoU': mean(joint).toFixed(3),
    'cutout IoU': mean(separate).toFixed(3),
  };
}

export default async function benchmark(data) {
  const [grabcut, gulshan] = [await loadCutoutSet(data, 'grabcut'), await loadCutoutSet(data, 'gulshan')];
  printTable('Two labels', [
    { set: 'grabcut', ...(await compareOnTwoLabels(grabcut, 'scribbles')) },
    { set: 'grabcut', ...(await compareOnTwoLabels(grabcut, 'scribbles2')) },
    { set: 'gulshan', ...(await compareOnTwoLabels(gulshan, 'scribbles')) },
  ]);
  printTable('Collages of 3 to 6 objects', [
    await compareOnCollages(grabcut, 0.3e6),
    await compareOnCollages(grabcut, 1.2e6),
  ]);
  if (existsSync(join(data, 'cutout/instances')))
    printTable('All boxes of a photo', [await compareOnBoxes(data)]);
}
