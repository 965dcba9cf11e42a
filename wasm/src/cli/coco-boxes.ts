// Cuts the boxes of one photo of a COCO data set.
import {
  type Box,
  type CocoRle,
  type CutoutOptions,
  type Image,
  type Mask,
  cutout,
  readImage,
  segment,
  toCocoRle,
} from '../index.js';
import { type Job, type Summary, invalid } from './command.js';
import { boxFrom } from './cutout-marks.js';
import { areaOf, solverOptions } from './cutout.js';

/** What became of one box. */
export type BoxResult = { segmentation: CocoRle; area: number } | { error: string };

const mostLabels = 255;

async function resultOf(mask: Mask): Promise<BoxResult> {
  const area = areaOf(mask);
  if (area === 0) return { error: 'no object of its own was found in its bbox' };
  return { segmentation: await toCocoRle(mask), area };
}

async function cutAlone(image: Image, box: Box, options: CutoutOptions): Promise<BoxResult> {
  return cutout(image, { ...options, box }).then(resultOf, ({ message }: Error) => ({ error: message }));
}

async function cutTogether(image: Image, boxes: Box[], options: CutoutOptions): Promise<BoxResult[]> {
  const { labels } = await segment(image, {
    ...options,
    boxes: boxes.map((box, i) => ({ ...box, label: i + 1 })),
  });
  const results = [];
  for (let label = 1; label <= boxes.length; label++) {
    results.push(await resultOf({ ...image, mask: labels.map((owner) => Number(owner === label)) }));
  }
  return results;
}

function coversPixels({ x, y, width, height }: Box, image: Image): boolean {
  const overlaps = (start: number, length: number, size: number) =>
    length !== 0 && Math.max(start, start + length) > 0 && Math.min(start, start + length) < size;
  return overlaps(x, width, image.width) && overlaps(y, height, image.height);
}

export async function cutBoxes(
  { files, settings }: Job,
  stated: NonNullable<Job['coco']>,
  threads: number | undefined,
): Promise<Summary> {
  const image = await readImage(files.input);
  const { width, height } = image;
  if ((Number(stated.width) || width) !== width || (Number(stated.height) || height) !== height) {
    throw invalid(
      `upright it is ${width}×${height}, but the COCO file says ${stated.width}×${stated.height}`,
    );
  }
  const { method = 'auto', ...options } = { ...solverOptions(settings), threads };
  const results: BoxResult[] = [];
  const joint: { index: number; box: Box }[] = [];
  for (const [index, bbox] of stated.boxes.entries()) {
    const box = boxFrom(bbox);
    if (!box) results[index] = { error: `bbox is ${JSON.stringify(bbox)}; it must be [x, y, width, height]` };
    else if (method === 'auto' && coversPixels(box, image)) joint.push({ index, box });
    // A bad box fails alone here, with the core's account of what is wrong with it.
    else results[index] = await cutAlone(image, box, { ...options, method });
  }
  while (joint.length > 0) {
    const group = joint.splice(0, mostLabels);
    const cuts = await cutTogether(
      image,
      group.map(({ box }) => box),
      options,
    );
    group.forEach(({ index }, i) => (results[index] = cuts[i]));
  }
  return { width, height, boxes: results };
}
