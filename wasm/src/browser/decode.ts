import { kindOf, refuse } from '../check.js';
import { type Contents, bytesOf } from '../contents.js';
import { decodeError, sourceName } from '../decode-error.js';
import { type DeepImage, rangeOfFile, spread } from '../deep.js';
import { HistocutError } from '../error.js';
import { importPng } from '../import-png.js';
import { rgbaImage } from '../rgba.js';
import type { RgbaImage } from '../types.js';

export function contentsOf(source: unknown): Contents {
  return bytesOf(source, 'a Blob or bytes');
}

async function bitmapOf(source: unknown): Promise<ImageBitmap> {
  if (kindOf(source) === 'HTMLImageElement') await (source as HTMLImageElement).decode();
  return createImageBitmap(source as ImageBitmapSource);
}

/** Browsers keep the top 8 bits of a 16-bit PNG, which leaves little of one that does not use them all. */
async function spreadPng(file: Blob): Promise<RgbaImage | undefined> {
  const header = new Uint8Array(await file.slice(0, 25).arrayBuffer());
  if (header[24] !== 16 || String.fromCharCode(...header.subarray(12, 16)) !== 'IHDR') return undefined;
  const samples = (await importPng()).decode(await file.arrayBuffer()) as DeepImage;
  const range = rangeOfFile(samples);
  return range && rgbaImage(spread(samples, range), samples.width, samples.height);
}

/** Whether the canvas gives back what is drawn. Past their limits, browsers give one that silently stays blank. */
function works(context: OffscreenCanvasRenderingContext2D): boolean {
  const color = [64, 128, 192, 255];
  context.fillStyle = '#4080c0';
  context.fillRect(0, 0, 1, 1);
  const { data } = context.getImageData(0, 0, 1, 1);
  context.clearRect(0, 0, 1, 1);
  if (data.every((value) => value === 0)) return false;
  // Some browsers add faint noise against fingerprinting, which does no harm.
  if (color.every((value, channel) => Math.abs(value - data[channel]) < 4)) return true;
  throw new HistocutError(
    'unsupported',
    'this browser hides the pixels of a canvas. Allow this site to extract canvas data, or turn off ' +
      'privacy.resistFingerprinting in Firefox',
  );
}

function pixelsOf(bitmap: ImageBitmap, source: unknown): RgbaImage {
  const { width, height } = bitmap;
  try {
    const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
    if (context && works(context)) {
      context.drawImage(bitmap, 0, 0);
      return context.getImageData(0, 0, width, height);
    }
  } catch (error) {
    if (error instanceof HistocutError || (error as Error).name === 'SecurityError') throw error;
  }
  throw new HistocutError(
    'too-large',
    `${sourceName(source)} is ${width}×${height}, more than a canvas holds in this browser`,
  );
}

export async function decodeImage(given: unknown): Promise<RgbaImage> {
  if (typeof given !== 'object' || !given || given instanceof URL) {
    refuse('source', given, 'a Blob, bytes, a canvas, an <img> or a video frame');
  }
  const isBytes = ArrayBuffer.isView(given) || kindOf(given) === 'ArrayBuffer';
  const source = isBytes ? new Blob([given as BufferSource]) : given;
  let bitmap: ImageBitmap | undefined;
  try {
    // The browser goes first, since it refuses what is damaged or too large.
    bitmap = await bitmapOf(source);
    return (source instanceof Blob && (await spreadPng(source))) || pixelsOf(bitmap, source);
  } catch (error) {
    throw error instanceof HistocutError ? error : decodeError(source, error);
  } finally {
    bitmap?.close();
  }
}
