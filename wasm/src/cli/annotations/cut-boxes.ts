// Cuts the boxes that an annotation file gives for one photo.
import { type Box, type CutoutOptions, type Image, type Mask, cutout, segment } from '../../index.js';
import { areaOf } from '../cut-settings.js';
import type { Photo } from '../photo.js';
import { cutRotated } from './rotated.js';

export interface Target {
  box: Box;
  /** Degrees clockwise about the box's centre. */
  rotation?: number;
}

const mostLabels = 255;

/** Whether it can join others. One that cannot is cut alone, so that it fails alone with the core's account of why. */
function isSound({ box: { x, y, width, height }, rotation }: Target, image: Image): boolean {
  const overlaps = (start: number, length: number, size: number) =>
    Math.abs(length) > 1 && Math.max(start, start + length) > 0 && Math.min(start, start + length) < size;
  return !rotation && overlaps(x, width, image.width) && overlaps(y, height, image.height);
}

/** What `describe` makes of each target's mask, or why it has none. Only one mask exists at a time. */
export async function cutBoxes<Result>(
  photo: Photo,
  targets: Target[],
  { method = 'auto', ...options }: CutoutOptions,
  describe: (mask: Mask) => Promise<Result>,
): Promise<(Result | { error: string })[]> {
  const resultOf = async (mask: Mask) =>
    areaOf(mask) > 0 ? describe(mask) : { error: 'no object of its own was found in its box' };
  const results: (Result | { error: string })[] = [];
  const joint: number[] = [];
  for (const [index, target] of targets.entries()) {
    if (method === 'auto' && isSound(target, photo)) {
      joint.push(index);
      continue;
    }
    const { box, rotation } = target;
    const cut = rotation
      ? cutRotated(photo, box, rotation, { ...options, method })
      : cutout(photo, { ...options, method, box });
    results[index] = await cut.then(resultOf, ({ message }: Error) => ({ error: message }));
  }
  while (joint.length > 0) {
    const group = joint.splice(0, mostLabels);
    const boxes = group.map((index, i) => ({ ...targets[index].box, label: i + 1 }));
    const { labels, width, height } = await segment(photo, { ...options, boxes });
    const mask = new Uint8Array(labels.length);
    for (const [i, index] of group.entries()) {
      for (let pixel = 0; pixel < mask.length; pixel++) mask[pixel] = labels[pixel] === i + 1 ? 255 : 0;
      results[index] = await resultOf({ mask, width, height });
    }
  }
  return results;
}
