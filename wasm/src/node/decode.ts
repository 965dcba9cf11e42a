import { readFile } from 'node:fs/promises';
import type { Metadata, Sharp } from 'sharp';
import { type Contents, bytesOf } from '../contents.js';
import { decodeError, sourceName } from '../decode-error.js';
import { type DeepImage, type Range, rangeOfFile, spread, usedRange } from '../deep.js';
import { HistocutError } from '../error.js';
import { rgbaImage } from '../rgba.js';
import type { RgbaImage } from '../types.js';
import { importSharp } from './sharp.js';

const advice = 'convert it to JPEG, PNG, WebP, AVIF or TIFF';

export function contentsOf(source: unknown): Contents {
  const isPath = typeof source === 'string' || source instanceof URL;
  return isPath ? readFile(source) : bytesOf(source, 'a path, a Blob or bytes');
}

/** Gives `use` the upright image and its header, and names the source in any error. */
export async function withImage<T>(
  source: unknown,
  use: (image: Sharp, header: Metadata, contents: Uint8Array) => Promise<T> | T,
): Promise<T> {
  let header: Metadata | undefined;
  try {
    const [contents, sharp] = await Promise.all([contentsOf(source), importSharp()]);
    // Cameras write files that draw warnings and decode well. A truncated file is still an error.
    const image = sharp(contents, { autoOrient: true, failOn: 'error' });
    header = await image.metadata();
    return await use(image, header, new Uint8Array(contents));
  } catch (error) {
    if (error instanceof HistocutError) throw error;
    if (String(error).includes('pixel limit'))
      throw new HistocutError(
        'too-large',
        `${sourceName(source)} has too many pixels; the limit is 268 megapixels`,
      );
    if (header?.compression === 'hevc')
      throw decodeError(source, error, `sharp has no decoder for HEIC; ${advice}`);
    const isUnknown = String(error).includes('unsupported image format');
    throw decodeError(
      source,
      error,
      isUnknown
        ? `its format is not one that sharp knows; if it is a BMP or another picture, ${advice}`
        : undefined,
    );
  }
}

/** The values as they are stored, with no conversion of colour. */
export async function deepSamples(image: Sharp, { space, depth }: Metadata): Promise<DeepImage> {
  if (depth === 'short' && (await image.stats()).channels.some(({ min }) => min < 0))
    throw new Error('sharp would clip its negative values; save it as floats or without a sign');
  const Values = depth === 'ushort' ? Uint16Array : Float32Array;
  const { data, info } = await image
    .clone()
    .keepIccProfile()
    .pipelineColourspace(space)
    .toColourspace(space)
    .raw({ depth: depth === 'ushort' ? depth : 'float' })
    .toBuffer({ resolveWithObject: true });
  return { data: new Values(new Uint8Array(data).buffer), width: info.width, height: info.height };
}

export async function byteSamples(image: Sharp): Promise<RgbaImage> {
  const { data, info } = await image
    .toColourspace('srgb')
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  // sharp's own buffer cannot be transferred to a worker.
  return rgbaImage(new Uint8Array(data), info.width, info.height);
}

/** Floats in colour are linear light with white at 1, unless their values say otherwise. */
function rangeToSpread(samples: DeepImage, { space, depth }: Metadata): Range | undefined {
  if (depth === 'ushort') return rangeOfFile(samples);
  const range = usedRange([samples]);
  return space === 'scrgb' && range[1] > 1 / 16 && range[1] < 16 ? undefined : range;
}

export function decodeImage(source: unknown): Promise<RgbaImage> {
  return withImage(source, async (image, header) => {
    const isDeep = header.depth !== 'uchar' && !['cmyk', 'labs', 'lab'].includes(header.space);
    const samples = isDeep && (await deepSamples(image, header));
    const range = samples && rangeToSpread(samples, header);
    return range ? rgbaImage(spread(samples, range), samples.width, samples.height) : byteSamples(image);
  });
}
