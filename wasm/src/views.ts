import { limits } from '#limits';
import * as check from './check.js';
import { rgbaImage } from './rgba.js';
import { callInParallel } from './runtime/call.js';
import type { Controls, Image, RgbaImage } from './types.js';

export interface FeatureMatches {
  /** x1 y1 x2 y2 for each match, as `fitHomographies` takes them. Pixel centres are integers. */
  matches: Float32Array<ArrayBuffer>;
}

export interface RectifiedPair {
  /** Of one size with `right`. Blank parts are transparent. */
  left: RgbaImage;
  right: RgbaImage;
  /** From each photo's pixels to its rectified image's: nine numbers each, row by row. */
  homographies: [number[], number[]];
  /** How many matches agree with the geometry. */
  matches: number;
  /** The median gap between those matches' rows, in pixels. */
  rowError: number;
  /**
   * Whether the second photo was taken to the left of the first. The images are then upside down, so that the
   * disparities are still positive. Exchange the photos to have them upright.
   */
  swapped: boolean;
}

interface Pixels {
  data: Uint8Array<ArrayBuffer>;
  width: number;
  height: number;
}

function request(left: Image, right: Image, options: Controls | undefined, maxPixels: number) {
  return { ...check.images(maxPixels, { left, right }), ...check.options(options) };
}

/** Finds points that two photos both show, to a fraction of a pixel. Unrelated photos give few or none. */
export async function matchFeatures(left: Image, right: Image, options?: Controls): Promise<FeatureMatches> {
  check.nothingAfter(arguments, 3);
  return callInParallel('views', 'matchFeatures', request(left, right, options, limits.views.matchPixels));
}

/** Warps two photos of a still scene so that each point lies on the same row of both, as `stereo` needs. */
export async function rectify(left: Image, right: Image, options?: Controls): Promise<RectifiedPair> {
  check.nothingAfter(arguments, 3);
  const pair = await callInParallel<Omit<RectifiedPair, 'left' | 'right'> & { left: Pixels; right: Pixels }>(
    'views',
    'rectify',
    request(left, right, options, limits.views.rectifyPixels),
  );
  const imageOf = ({ data, width, height }: Pixels) => rgbaImage(data, width, height);
  return { ...pair, left: imageOf(pair.left), right: imageOf(pair.right) };
}
