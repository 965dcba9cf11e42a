import type { Metadata } from 'sharp';
import type { ByteImage } from '../deep.js';
import { readImage } from '../index.js';
import { importSharp } from '../node/sharp.js';

/** Upright RGBA pixels, and the EXIF orientation that made them so. */
export interface Photo extends ByteImage {
  orientation: number;
}

/** It reads no pixels, and fails as `readImage` would for a file that is no picture. */
export async function readHeader(path: string): Promise<Metadata> {
  const sharp = await importSharp();
  const header = await sharp(path, { failOn: 'error' })
    .metadata()
    .catch(async (error: unknown) => {
      await readImage(path);
      throw error;
    });
  if (header.compression === 'hevc') await readImage(path);
  return header;
}

export async function readPhoto(path: string): Promise<Photo> {
  const [{ data, width, height }, { orientation = 1 }] = await Promise.all([
    readImage(path),
    readHeader(path),
  ]);
  return { data, width, height, orientation };
}
