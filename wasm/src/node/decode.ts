import { readFile } from 'node:fs/promises';
import { type Contents, bytesOf } from '../contents.js';
import { decodeError, sourceName } from '../decode-error.js';
import { HistocutError } from '../error.js';
import { rgbaImage } from '../rgba.js';
import type { RgbaImage } from '../types.js';
import { importSharp } from './sharp.js';

export function contentsOf(source: unknown): Contents {
  const isPath = typeof source === 'string' || source instanceof URL;
  return isPath ? readFile(source) : bytesOf(source, 'a path, a Blob or bytes');
}

export async function decodeImage(source: unknown): Promise<RgbaImage> {
  try {
    const [contents, sharp] = await Promise.all([contentsOf(source), importSharp()]);
    // Cameras write files that draw warnings and decode well. A truncated file is still an error.
    const { data, info } = await sharp(contents, { autoOrient: true, failOn: 'error' })
      .toColourspace('srgb')
      .ensureAlpha()
      .raw()
      .toBuffer({ resolveWithObject: true });
    // sharp's own buffer cannot be transferred to a worker.
    return rgbaImage(new Uint8Array(data), info.width, info.height);
  } catch (error) {
    if (error instanceof HistocutError) throw error;
    if (!String(error).includes('pixel limit')) throw decodeError(source, error);
    throw new HistocutError(
      'too-large',
      `${sourceName(source)} has too many pixels; the limit is 268 megapixels`,
    );
  }
}
