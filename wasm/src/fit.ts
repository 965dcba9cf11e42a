import { limits } from '#limits';
import * as check from './check.js';
import { HistocutError } from './error.js';
import { call } from './runtime/call.js';
import type { CameraOptions, Controls, Convergence, Image } from './types.js';

/** Depth along the optical axis: sensor units in a `Uint16Array`, or metres. 0, NaN and a 16-bit 65535 are missing. */
export interface Depth {
  readonly data: Uint16Array | Float32Array;
  readonly width: number;
  readonly height: number;
}

/** The weights of a fitting energy, in nats, and the limits of its search. */
export interface FitOptions extends Controls {
  /** For each pair of neighbours with different labels. */
  smoothness?: number | undefined;
  /** For each pixel or match that is on no model. */
  outlierCost?: number | undefined;
  /** For each model. Higher gives fewer. By default it follows the input. */
  labelCost?: number | undefined;
  /** The weight of the colour histogram term. */
  histogramWeight?: number | undefined;
  /** Colour bins for each channel, up to 32. @default 8 */
  bins?: number | undefined;
  maxIterations?: number | undefined;
  /** @default 0 */
  seed?: number | undefined;
}

export interface PlaneOptions extends FitOptions, CameraOptions {
  /** A picture registered with the depth, and of its shape at any size. */
  color?: Image | undefined;
  /** The standard deviation of depth in metres, at the median depth. By default it is estimated. */
  noise?: number | undefined;
}

/** `normal · p + offset = 0`, in metres, with x right, y down and z forward. */
export interface FittedPlane {
  /** Of unit length, towards the camera. */
  normal: [number, number, number];
  /** The plane's distance from the camera. */
  offset: number;
  pixels: number;
  /** The root mean square of its points' distances from it. */
  rms: number;
}

export interface PlanesResult extends Convergence {
  /** For each pixel: 0 for an outlier or missing depth, k for `planes[k - 1]`. */
  labels: Uint16Array<ArrayBuffer>;
  /** For each pixel: its connected piece of a plane, from 1; 0 where `labels` is. */
  regions: Uint32Array<ArrayBuffer>;
  width: number;
  height: number;
  /** Largest first. */
  planes: FittedPlane[];
  /** As in the options: what was given or estimated. */
  noise: number;
  /** As used, defaults included. */
  intrinsics: { fx: number; fy: number; cx: number; cy: number };
}

export interface HomographyOptions extends FitOptions {
  /** View 1. With `right` too, each of its pixels is labelled. */
  left?: Image | undefined;
  /** View 2. */
  right?: Image | undefined;
  /** The least deviation of a right match, in pixels. By default it follows the extent of the matches. */
  noise?: number | undefined;
}

export interface HomographiesResult extends Convergence {
  /** For each match: 0 for an outlier, k for `homographies[k - 1]`. */
  labels: Uint16Array<ArrayBuffer>;
  /** Most matches first. Each is nine numbers, row by row, from view 1 to view 2. */
  homographies: number[][];
  /** With both views: for each pixel of `left`, numbered as `labels`. */
  pixelLabels?: Uint16Array<ArrayBuffer>;
  /** With both views: the size of `left`. */
  width?: number;
  height?: number;
}

function fitOptions() {
  return {
    noise: check.number,
    smoothness: check.number,
    outlierCost: check.number,
    labelCost: check.number,
    histogramWeight: check.number,
    bins: check.integer,
    maxIterations: check.integer,
    seed: check.integer,
  };
}

function depthValues(value: unknown, name: string): Depth['data'] {
  if (/^Uint8(Clamped)?Array$/.test(check.kindOf(value))) {
    check.refuse(
      name,
      value,
      'a Uint16Array or Float32Array, not an 8-bit picture; readDepth reads a 16-bit PNG',
    );
  }
  return check.typedArray<Depth['data']>('Uint16Array', 'Float32Array')(value, name);
}

/** Finds the planes in a depth image, and how many there are. */
export async function fitPlanes(depth: Depth, options?: PlaneOptions): Promise<PlanesResult> {
  check.nothingAfter(arguments, 2);
  const { depthPixels, colorPixels } = limits.fit;
  return call('fit', 'fitPlanes', {
    depth: check.plane(depthValues, depthPixels)(depth, 'depth'),
    ...check.options(options, {
      fx: check.number,
      fy: check.number,
      cx: check.number,
      cy: check.number,
      depthScale: check.number,
      color: check.image(colorPixels),
      ...fitOptions(),
    }),
  });
}

/**
 * Finds the homographies between two views, and how many there are.
 * @param matches x1 y1 x2 y2 for each match. Pixel centres are integers.
 */
export async function fitHomographies(
  matches: Float32Array | Float64Array | readonly number[],
  options?: HomographyOptions,
): Promise<HomographiesResult> {
  check.nothingAfter(arguments, 2);
  if (!Array.isArray(matches) && !/^Float(32|64)Array$/.test(check.kindOf(matches)))
    check.refuse('matches', matches, 'a Float32Array, a Float64Array or an array of numbers');
  const limit = limits.fit.matches;
  if (matches.length > 4 * limit) {
    throw new HistocutError('too-large', `matches has ${matches.length / 4} matches; the limit is ${limit}`);
  }
  const view = check.image(limits.fit.viewPixels);
  return call('fit', 'fitHomographies', {
    matches: Array.isArray(matches)
      ? Float64Array.from(check.list(check.number)(matches, 'matches'))
      : matches,
    ...check.options(options, { left: view, right: view, ...fitOptions() }),
  });
}
