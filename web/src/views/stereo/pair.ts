import { readImage } from 'histocut/worker';

import { motorcycle } from '../../depth/motorcycle';
import type { Input } from '../../depth/source';
import { formatSize } from '../../ui/format';

export interface Pair extends Input {
  left: ImageData;
  right: ImageData;
}

function pair(name: string, left: ImageData, right: ImageData): Pair {
  if (left.width !== right.width || left.height !== right.height) {
    throw new Error(`The views must be of one size, and are ${formatSize(left)} and ${formatSize(right)}.`);
  }
  return { name, left, right, width: left.width, height: left.height };
}

export async function samplePair(): Promise<Pair> {
  const [left, right] = await Promise.all([
    motorcycle.left().then(readImage),
    motorcycle.right().then(readImage),
  ]);
  return { ...pair(motorcycle.name, left, right), credit: motorcycle.credit };
}

/** An odd column in the middle belongs to neither half. */
function half(image: ImageData, side: 'left' | 'right'): ImageData {
  const view = new ImageData(Math.max(1, image.width >> 1), image.height);
  for (let y = 0; y < image.height; y++) {
    const start = y * image.width + (side === 'left' ? 0 : image.width - view.width);
    view.data.set(image.data.subarray(4 * start, 4 * (start + view.width)), 4 * y * view.width);
  }
  return view;
}

/** Two files, of which the first by name is the left view (`left`, `im0`), or one with both side by side. */
export async function readPair(files: File[]): Promise<Pair> {
  const [first, second] = files.toSorted((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  if (!first || files.length > 2) throw new Error(`There are ${String(files.length)} files.`);
  const image = await readImage(first);
  if (second) return pair(first.name, image, await readImage(second));
  return pair(first.name, half(image, 'left'), half(image, 'right'));
}

export function swapped(original: Pair): Pair {
  return { ...original, left: original.right, right: original.left };
}
