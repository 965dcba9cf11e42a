import { limits } from '#limits';
import * as check from './check.js';
import { call, callInParallel } from './runtime/call.js';
import type { Box, Bytes, Controls, Convergence, Energy, Image, Mask, Stroke } from './types.js';

/** `'auto'` is the most accurate. The others are the published methods, solved at the image's resolution. */
export type CutoutMethod = 'auto' | 'onecut' | 'grabcut' | 'ftr';

/** Object probabilities at any resolution: floats from 0 to 1, or bytes from 0 to 255 or all 0 and 1. */
export interface Prior {
  readonly data: Float32Array | Bytes;
  readonly width: number;
  readonly height: number;
}

/** What `cutout` and `segment` have in common. */
export interface CutWeights {
  /** The weight of the boundary's length. */
  smoothness?: number | undefined;
  /** The weight of the term that separates the object's colours from the background's. */
  histogramWeight?: number | undefined;
  /** The weight of the terms that come from the network, the box, the marks and the prior. */
  dataWeight?: number | undefined;
  /** How finely the histograms divide the colours, from 1 to 256. */
  bins?: number | undefined;
  /** @default 8 */
  connectivity?: 4 | 8 | undefined;
  /** Whether a boundary is cheaper along the image's edges. @default true */
  contrast?: boolean | undefined;
  maxIterations?: number | undefined;
}

export interface CutoutOptions extends CutWeights, Controls {
  /** Holds the object. It may be dragged backwards, and is clipped to the image. */
  box?: Box | undefined;
  /** One a pixel: 0 unmarked, 1 background, 2 object. */
  marks?: Bytes | undefined;
  /** Painted over `marks`, in order. */
  strokes?: readonly Stroke[] | undefined;
  /** A saliency map or a mask, of any size. A rough one snaps to the image's edges. */
  prior?: Prior | Mask | undefined;
  /** @default 'auto' */
  method?: CutoutMethod | undefined;
}

export interface CutoutResult extends Convergence {
  /** A byte a pixel: 0 background, 255 object. */
  mask: Uint8Array<ArrayBuffer>;
  width: number;
  height: number;
  /** Around the object; null if the mask is empty. */
  bounds: Box | null;
  /** With `'auto'`: an estimate from 0 to 1 of the mask's intersection over union with what was meant. */
  confidence?: number;
}

function prior(value: unknown, name: string) {
  const isMask = (value as Partial<Mask> | null)?.mask !== undefined;
  if (isMask) return { ...check.mask(limits.cutout.auto)(value, name), isMask };
  const values = check.typedArray('Float32Array', 'Uint8Array', 'Uint8ClampedArray');
  return check.plane(values, limits.cutout.auto)(value, name);
}

/** @internal */
export const cutWeightChecks = () => ({
  smoothness: check.number,
  histogramWeight: check.number,
  dataWeight: check.number,
  bins: check.integer,
  connectivity: check.integer,
  contrast: check.boolean,
  maxIterations: check.integer,
});

/** @internal Checks the arguments that `cutout`, `evaluateEnergy` and `createEditor` have in common. */
export function cutoutRequest(
  image: Image,
  options: unknown,
  moreOptions?: Record<string, check.Check<unknown>>,
) {
  const checked = check.options(options, {
    box: check.box,
    marks: check.bytes,
    strokes: check.list(check.stroke),
    prior,
    method: check.string,
    ...cutWeightChecks(),
    ...moreOptions,
  });
  const maxPixels = limits.cutout[checked.method ?? 'auto'] ?? limits.cutout.auto;
  return { ...checked, image: check.image(maxPixels)(image, 'image') };
}

/** Separates one object from its background, or with no box, marks or prior the photo's main subject. */
export async function cutout(image: Image, options?: CutoutOptions): Promise<CutoutResult> {
  check.nothingAfter(arguments, 2);
  return callInParallel('cutout', 'cutout', cutoutRequest(image, options));
}

/** Scores any mask with the energy that `cutout` minimises for the same options. */
export async function evaluateEnergy(image: Image, mask: Mask, options?: CutoutOptions): Promise<Energy> {
  check.nothingAfter(arguments, 3);
  const request = { ...cutoutRequest(image, options), mask: check.mask(limits.cutout.auto)(mask, 'mask') };
  return call('cutout', 'evaluateEnergy', request);
}
