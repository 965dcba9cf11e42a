import type { ByteImage } from '../deep.js';
import { readImage } from '../index.js';
import { importSharp } from '../node/sharp.js';

/** A picture's upright size, and the EXIF orientation that makes it so. */
export interface PhotoHeader {
  width: number;
  height: number;
  orientation: number;
  pages: number;
}

/** Its `data` is upright RGBA. */
export type Photo = ByteImage & PhotoHeader;

/** It reads no pixels, and fails as `readImage` would for a file that is no picture. */
export async function readHeader(path: string): Promise<PhotoHeader> {
  const sharp = await importSharp();
  const header = await sharp(path, { failOn: 'error' })
    .metadata()
    .catch(async (error: unknown) => {
      await readImage(path);
      throw error;
    });
  if (header.compression === 'hevc') await readImage(path);
  return { ...header.autoOrient, orientation: header.orientation ?? 1, pages: header.pages ?? 1 };
}

export async function readPhoto(path: string): Promise<Photo> {
  const [{ data }, header] = await Promise.all([readImage(path), readHeader(path)]);
  return { ...header, data };
}
