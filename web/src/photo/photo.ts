import { context2d, h } from '@element/dom';
import { levelFor, type Picture } from '@element/picture';
import { readImage, type SavedWork } from 'histocut/worker';
import { imageDimensionsFromData } from 'image-dimensions';

import { formatNumber, formatSize } from '../ui/format';

/** The latest work of each kind on one photo. */
export type Works = Partial<Record<SavedWork['kind'], SavedWork>>;

/** A photo in the library. Only the one that is open is decoded. */
export interface PhotoEntry {
  id: string;
  name: string;
  /** Only samples have one. */
  credit?: string;
  thumbnail: string | ImageData;
  read: () => Promise<Blob>;
  /** Absent until it has been read from storage. It waits for every mark that has been drawn. */
  works?: Promise<Works>;
}

export interface Photo {
  entry: PhotoEntry;
  image: ImageData;
  /** As it was when the photo was opened. */
  works: Works;
}

/** The editors' limit. */
const maxMegapixels = 120;

/** A photo that is too large is refused by its header, since the browser would call it damaged or run out of memory. */
export async function decodePhoto(file: Blob): Promise<ImageData> {
  const size = imageDimensionsFromData(new Uint8Array(await file.arrayBuffer()));
  const megapixels = size ? (size.width * size.height) / 1e6 : 0;
  if (size && megapixels > maxMegapixels) {
    throw new RangeError(
      `It is ${formatSize(size)}, or ${formatNumber(megapixels)} megapixels. ` +
        `Reduce it to ${String(maxMegapixels)} megapixels or fewer.`,
    );
  }
  return readImage(file);
}

/** A copy of about `pixels` pixels. */
export function reduced(photo: Picture, pixels: number): ImageData {
  const scale = Math.sqrt(pixels / (photo.width * photo.height));
  const [width = 1, height = 1] = [photo.width, photo.height].map((side) =>
    Math.max(1, Math.round(side * scale)),
  );
  const context = context2d(h('canvas', { width, height }));
  context.drawImage(levelFor(photo, width), 0, 0, width, height);
  return context.getImageData(0, 0, width, height);
}
