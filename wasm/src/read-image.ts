import { decodeImage } from '#decode';
import * as check from './check.js';
import type { PlatformClass, RgbaImage } from './types.js';

/** A file's contents anywhere; a path in Node; anything that a canvas can draw in a browser. */
export type ImageSource =
  | Blob
  | ArrayBuffer
  | ArrayBufferView
  | string
  | URL
  | PlatformClass<'HTMLCanvasElement'>
  | PlatformClass<'HTMLImageElement'>
  | PlatformClass<'HTMLVideoElement'>
  | PlatformClass<'ImageBitmap'>
  | PlatformClass<'OffscreenCanvas'>
  | PlatformClass<'VideoFrame'>;

/** Decodes an image to upright sRGB pixels with alpha. In Node it needs the optional dependency sharp. */
export async function readImage(source: ImageSource): Promise<RgbaImage> {
  check.nothingAfter(arguments, 1);
  return decodeImage(source);
}
