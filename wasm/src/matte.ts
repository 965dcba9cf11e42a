import { limits } from '#limits';
import * as check from './check.js';
import { rgbaImage } from './rgba.js';
import { call } from './runtime/call.js';
import type { Bytes, Controls, Image, Mask, RgbaImage } from './types.js';

/** One of `mask` and `trimap`, of the image's size. Either may be just its bytes, one a pixel. */
export interface MatteOptions extends Controls {
  /** A hard cut-out. Alpha is estimated in a band around its boundary. */
  mask?: Mask | Bytes | undefined;
  /** 0 is background, 255 is object, and anything else is to be estimated. */
  trimap?: Image | Bytes | undefined;
}

export interface Matte {
  /** A byte a pixel, never more than the image's own alpha. */
  alpha: Uint8Array<ArrayBuffer>;
  /** The object with that alpha, not premultiplied, and with the background's colour removed. */
  image: RgbaImage;
}

/** A cut-out result or an editor has a `mask` too, so it may stand for the options. */
function spelledOut(options: MatteOptions | undefined): MatteOptions | undefined {
  const isMask = ArrayBuffer.isView(options?.mask) && 'width' in options && !('trimap' in options);
  if (!isMask) return options;
  const { signal, onProgress, threads } = options;
  return { mask: options as Mask, signal, onProgress, threads };
}

/** Soft alpha for hair, fur and blurred edges, and the object's colours without a halo. */
export async function matte(image: Image, options: MatteOptions): Promise<Matte> {
  const { pixels: maxPixels } = limits.matte;
  const checked = check.image(maxPixels)(image, 'image');
  const { width, height } = checked;
  const orBytes =
    (plane: check.Check<Image>): check.Check<Image> =>
    (value, name) =>
      ArrayBuffer.isView(value) ? { data: check.bytes(value, name), width, height } : plane(value, name);
  const request = check.options(spelledOut(options), {
    mask: orBytes(check.mask(maxPixels)),
    trimap: orBytes(check.image(maxPixels)),
  });
  const { alpha, pixels } = await call<Record<'alpha' | 'pixels', Uint8Array<ArrayBuffer>>>(
    'matte',
    'matte',
    {
      ...request,
      image: checked,
    },
  );
  return { alpha, image: rgbaImage(pixels, width, height) };
}
