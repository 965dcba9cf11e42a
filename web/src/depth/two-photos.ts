import { readImage } from 'histocut/worker';

import { splitMpo } from '../../../wasm/src/files/mpo';
import { halfOf } from '../../../wasm/src/files/two-views';
import { decodePhoto } from '../photo/photo';
import { motorcycle } from './motorcycle';
import type { Input } from './source';

/** Its size is that of `left`. */
export interface TwoPhotos extends Input {
  left: ImageData;
  right: ImageData;
}

export function twoPhotos(name: string, left: ImageData, right: ImageData): TwoPhotos {
  return { name, left, right, width: left.width, height: left.height };
}

export async function samplePhotos(): Promise<TwoPhotos> {
  const [left, right] = await Promise.all([
    motorcycle.left().then(readImage),
    motorcycle.right().then(readImage),
  ]);
  return { ...twoPhotos(motorcycle.name, left, right), credit: motorcycle.credit };
}

/** Two files, of which the first by name is the left view (`left`, `im0`); an MPO file; or both views side by side. */
export async function readTwoPhotos(files: File[]): Promise<TwoPhotos> {
  const [first, second] = files.toSorted((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  if (!first || files.length > 2) throw new Error(`There are ${String(files.length)} files.`);
  const [left, right] = second
    ? [first, second]
    : (splitMpo(new Uint8Array(await first.arrayBuffer()))?.map((view) => new Blob([view])) ?? []);
  if (left && right) return twoPhotos(first.name, await decodePhoto(left), await decodePhoto(right));
  const both = await decodePhoto(first);
  const half = (side: 'left' | 'right'): ImageData => {
    const { data, width } = halfOf(both, side);
    return new ImageData(data, width);
  };
  return twoPhotos(first.name, half('left'), half('right'));
}
