import { limits } from '#limits';
import * as check from './check.js';
import { rgbaImage } from './rgba.js';
import { callInParallel } from './runtime/call.js';
import type { Bytes, Controls, Image, Mask, RgbaImage, Stroke } from './types.js';

/** One of `mask` and `trimap`, of the image's size. Either may be just its bytes, one a pixel. */
export interface MatteOptions extends Controls {
  /** A hard cut-out. Alpha is estimated in a band around its boundary. */
  mask?: Mask | Bytes | undefined;
  /** 0 is background, 255 is object, and anything else is to be estimated. */
  trimap?: (Image & { readonly data: Bytes }) | Bytes | undefined;
  /** With a mask, one a pixel: 0 unmarked, 1 transparent, 2 opaque, 3 hair or blur whose alpha is to be estimated. */
  marks?: Bytes | undefined;
  /** Painted over `marks`, in order. */
  strokes?: readonly Stroke[] | undefined;
}

export interface Matte {
  /** A byte a pixel, never more than the image's own alpha. */
  alpha: Uint8Array<ArrayBuffer>;
  /** The object with that alpha, not premultiplied, and with the background's colour removed. */
  image: RgbaImage;
}

/** @internal */
export type MatteReply = Record<'alpha' | 'pixels', Uint8Array<ArrayBuffer>>;

/** @internal */
export function matteFrom({ alpha, pixels }: MatteReply, { width, height }: Omit<Image, 'data'>): Matte {
  return { alpha, image: rgbaImage(pixels, width, height) };
}

/** A cut-out result or an editor has a `mask` too, so it may stand for the options. */
function spelledOut(options: MatteOptions | undefined): MatteOptions | undefined {
  const isMask = ArrayBuffer.isView(options?.mask) && 'width' in options && !('trimap' in options);
  if (!isMask) return options;
  const { marks, strokes, signal, onProgress, threads } = options;
  return { mask: options as Mask, marks, strokes, signal, onProgress, threads };
}

/** Soft alpha for hair, fur and blurred edges, and the object's colours without a halo. */
export async function matte(image: Image, options: MatteOptions): Promise<Matte> {
  check.nothingAfter(arguments, 2);
  const { pixels: maxPixels } = limits.matte;
  const checked = check.image(maxPixels)(image, 'image');
  const request = check.options(spelledOut(options), {
    mask: check.orBytes(check.mask(maxPixels), checked),
    trimap: check.orBytes(check.bytePlane(maxPixels), checked),
    marks: check.bytes,
    strokes: check.list(check.stroke),
  });
  return matteFrom(await callInParallel('matte', 'matte', { ...request, image: checked }), checked);
}
