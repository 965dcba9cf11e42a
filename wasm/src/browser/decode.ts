import { kindOf, refuse } from '../check.js';
import { type Contents, bytesOf } from '../contents.js';
import { decodeError, sourceName } from '../decode-error.js';
import { HistocutError } from '../error.js';
import type { RgbaImage } from '../types.js';

export function contentsOf(source: unknown): Contents {
  return bytesOf(source, 'a Blob or bytes');
}

async function bitmapOf(source: unknown): Promise<ImageBitmap> {
  const isBytes = ArrayBuffer.isView(source) || kindOf(source) === 'ArrayBuffer';
  if (kindOf(source) === 'HTMLImageElement') await (source as HTMLImageElement).decode();
  return createImageBitmap(isBytes ? new Blob([source as BufferSource]) : (source as ImageBitmapSource));
}

export async function decodeImage(source: unknown): Promise<RgbaImage> {
  if (typeof source !== 'object' || !source || source instanceof URL) {
    refuse('source', source, 'a Blob, bytes, a canvas, an <img> or a video frame');
  }
  const bitmap = await bitmapOf(source).catch((error: unknown) => {
    throw decodeError(source, error);
  });
  const { width, height } = bitmap;
  try {
    const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
    if (context) {
      // Past their limits, browsers give a canvas that silently stays blank.
      context.fillRect(0, 0, 1, 1);
      if (context.getImageData(0, 0, 1, 1).data[3] !== 0) {
        context.clearRect(0, 0, 1, 1);
        context.drawImage(bitmap, 0, 0);
        return context.getImageData(0, 0, width, height);
      }
    }
  } catch (error) {
    if ((error as Error).name === 'SecurityError') throw decodeError(source, error);
  } finally {
    bitmap.close();
  }
  throw new HistocutError(
    'too-large',
    `${sourceName(source)} is ${width}×${height}, more than a canvas holds in this browser`,
  );
}
