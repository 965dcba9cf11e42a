import { readImage } from 'histocut/worker';

import type { Drawing } from '../canvas/marks';
import { context2d, h } from '../ui/dom';

/** A photo in the library. Only the one that is open is decoded, but each keeps its marks. */
export interface PhotoEntry {
  name: string;
  credit?: string;
  /** An address, or a canvas that is painted when the photo is first opened. */
  thumbnail: string | HTMLCanvasElement;
  read: () => Promise<Blob>;
  /** The marks that the Cut out and Compare views share. */
  drawing: Drawing;
}

export interface Photo {
  entry: PhotoEntry;
  image: ImageData;
  /** The photo at full size and then halved again and again, so that no zoom has far to shrink it. */
  levels: [ImageBitmap, ...ImageBitmap[]];
}

const smallestLevel = 256;

export async function decodePhoto(entry: PhotoEntry): Promise<Photo> {
  const image = await readImage(await entry.read());
  let level = await createImageBitmap(image);
  const levels: Photo['levels'] = [level];
  while (Math.max(level.width, level.height) > smallestLevel) {
    level = await createImageBitmap(level, {
      resizeWidth: Math.ceil(level.width / 2),
      resizeHeight: Math.ceil(level.height / 2),
    });
    levels.push(level);
  }
  return { entry, image, levels };
}

/** The smallest level that is at least `width` wide. */
export function levelFor({ levels }: Photo, width: number): ImageBitmap {
  return levels.findLast((level) => level.width >= width) ?? levels[0];
}

/** Draws the whole photo on `canvas`, which it sizes to `scale` times the photo. */
export function drawScaled(photo: Photo, scale: number, canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  canvas.width = Math.max(1, Math.round(photo.image.width * scale));
  canvas.height = Math.max(1, Math.round(photo.image.height * scale));
  const context = context2d(canvas);
  context.drawImage(levelFor(photo, canvas.width), 0, 0, canvas.width, canvas.height);
  return context;
}

export interface WorkingCopy {
  image: ImageData;
  /** Its size over the photo's. */
  scale: number;
}

/** The photo itself, or a copy reduced to about `maxPixels`. */
export function workingCopy(photo: Photo, maxPixels: number): WorkingCopy {
  const scale = Math.sqrt(maxPixels / (photo.image.width * photo.image.height));
  if (scale >= 1) return { image: photo.image, scale: 1 };
  const context = drawScaled(photo, scale, h('canvas'));
  return { image: context.getImageData(0, 0, context.canvas.width, context.canvas.height), scale };
}
