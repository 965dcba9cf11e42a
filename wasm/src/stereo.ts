import { limits } from '#limits';
import * as check from './check.js';
import { call, callInParallel } from './runtime/call.js';
import type { CameraOptions, Controls, Convergence, DisparityMap, Image } from './types.js';

/** `'auto'` is the most accurate and `'sgm'` the fastest. The other two are published energies. */
export type StereoMethod = 'auto' | 'sgm' | 'expansion' | 'slanted';

/** An option that the method does not have is an error. */
export interface StereoOptions extends Controls {
  /** @default 'auto' */
  method?: StereoMethod | undefined;
  /** The least disparity to search, which may be negative. It is estimated from the pair if left out. */
  minDisparity?: number | undefined;
  /** The greatest, inclusive. It is estimated from the pair if left out. */
  maxDisparity?: number | undefined;
  /** For `'expansion'` λ, by default 3. For the others a factor on their own weights, by default 1. */
  smoothness?: number | undefined;
  /** For `'expansion'` μ, by default 8. For `'slanted'` the match term's weight, by default 1. */
  dataWeight?: number | undefined;
  /** Not for `'sgm'`. */
  maxIterations?: number | undefined;
  /** `'expansion'`: the weight of the colour histogram term; 0 turns it off. @default 1 */
  histogramWeight?: number | undefined;
  /** `'expansion'`: histogram bins for each colour channel. @default 16 */
  bins?: number | undefined;
  /** `'expansion'`: the step in disparity past which the cost stays the same. @default 2 */
  truncation?: number | undefined;
  /** `'slanted'`: the disparities to fit planes to, one a pixel, with NaN where unknown. */
  initialDisparity?: Float32Array | undefined;
  /** `'slanted'`: a superpixel's side, in pixels. */
  segmentSize?: number | undefined;
  /** `'slanted'`: whether every plane faces the camera. @default false */
  frontoParallel?: boolean | undefined;
  /** `'slanted'`: how much alike colours favour a coplanar boundary. @default 1 */
  colorWeight?: number | undefined;
  /** `'slanted'`: the weight of impossible junctions. @default 1 */
  junctionWeight?: number | undefined;
}

/** What matching features showed about a pair, before its pixels were matched. */
export interface PairReport {
  /** How many features agree. A flat or repetitive pair has none, and then the rest is unchecked. */
  matches: number;
  /** Whether the right view seems to have been given first. The disparities are then negative. */
  swapped: boolean;
  /** The rows by which the right view was out of line, and was moved; 0 if it was left alone. */
  misalignment: number;
  /** That move: a homography from the right view's pixels to the ones that the disparities refer to. */
  correction: number[];
}

/** Every method but `'sgm'` reports its convergence. */
export interface StereoResult extends DisparityMap, Partial<Convergence> {
  /** Finite everywhere. */
  disparity: Float32Array<ArrayBuffer>;
  /** 1 where the value was inferred and not matched. */
  occluded: Uint8Array<ArrayBuffer>;
  /** The range that was searched, given or estimated. */
  minDisparity: number;
  maxDisparity: number;
  pair: PairReport;
}

/** d = ax + by + c, where pixel centres are integers. */
export interface DisparityPlane {
  a: number;
  b: number;
  c: number;
}

export interface SegmentBoundary {
  /** In an occlusion, the first is in front. */
  segments: [number, number];
  type: 'coplanar' | 'hinge' | 'occlusion';
}

export interface SlantedResult extends StereoResult {
  /** An index into `planes` for each pixel. */
  segments: Uint32Array<ArrayBuffer>;
  planes: DisparityPlane[];
  /** One for each pair of segments that touch. */
  boundaries: SegmentBoundary[];
}

export interface StereoRig extends Controls {
  /** The focal length, in pixels. */
  fx: number;
  /** The distance between the cameras, in metres. */
  baseline: number;
  /** The right camera's `cx` minus the left one's, which Middlebury calls `doffs`. @default 0 */
  disparityOffset?: number | undefined;
}

export interface PointCloudOptions extends Controls, CameraOptions {
  /** An image of the depth's shape, at any size, such as the left view. */
  color?: Image | undefined;
}

/** A point for each pixel that has a depth, row by row. */
export interface PointCloud {
  /** x right, y down and z forward, in metres. */
  positions: Float32Array<ArrayBuffer>;
  /** Red, green and blue for each point, if `color` was given. */
  colors?: Uint8Array<ArrayBuffer>;
}

const floats = check.typedArray<Float32Array>('Float32Array');

type StereoReply = StereoResult & { planes?: Float32Array; boundaries?: Int32Array };

const boundaryTypes = ['coplanar', 'hinge', 'occlusion'] as const;

const inThrees = <T>(flat: ArrayLike<number>, make: (a: number, b: number, c: number) => T): T[] =>
  Array.from({ length: flat.length / 3 }, (_, i) => make(flat[3 * i], flat[3 * i + 1], flat[3 * i + 2]));

/** Finds the disparity of each pixel in the left view of a pair that is rectified, or nearly so. */
export function stereo(
  left: Image,
  right: Image,
  options: StereoOptions & { method: 'slanted' },
): Promise<SlantedResult>;
export function stereo(
  left: Image,
  right: Image,
  options?: StereoOptions,
): Promise<StereoResult & Partial<SlantedResult>>;
export async function stereo(
  left: Image,
  right: Image,
  options?: StereoOptions,
): Promise<StereoResult & Partial<SlantedResult>> {
  check.nothingAfter(arguments, 3);
  const { planes, boundaries, ...result } = await callInParallel<StereoReply>('stereo', 'stereo', {
    ...check.images(limits.stereo.pixels, { left, right }),
    ...check.options(options, {
      method: check.string,
      minDisparity: check.integer,
      maxDisparity: check.integer,
      smoothness: check.number,
      dataWeight: check.number,
      maxIterations: check.integer,
      histogramWeight: check.number,
      bins: check.integer,
      truncation: check.integer,
      initialDisparity: floats,
      segmentSize: check.integer,
      frontoParallel: check.boolean,
      colorWeight: check.number,
      junctionWeight: check.number,
    }),
  });
  if (!planes || !boundaries) return result;
  return {
    ...result,
    planes: inThrees(planes, (a, b, c) => ({ a, b, c })),
    boundaries: inThrees(boundaries, (i, j, type) => ({ segments: [i, j], type: boundaryTypes[type] })),
  };
}

/** Depth in metres: `fx · baseline / (disparity + disparityOffset)`, or 0 where that is not positive and finite. */
export async function toDepth(
  result: DisparityMap,
  rig: StereoRig,
): Promise<{ data: Float32Array<ArrayBuffer>; width: number; height: number }> {
  check.nothingAfter(arguments, 2);
  const checked = check.options(rig, {
    fx: check.number,
    baseline: check.number,
    disparityOffset: check.number,
  });
  return call('stereo', 'toDepth', {
    ...checked,
    fx: check.number(checked.fx, 'fx'),
    baseline: check.number(checked.baseline, 'baseline'),
    result: check.plane(floats, limits.stereo.depthPixels, 'disparity')(result, 'result'),
  });
}

/** Back-projects a depth image. Pixels whose depth is 0, negative, not finite or a 16-bit 65535 give no point. */
export async function toPointCloud(
  depth: { readonly data: Float32Array | Uint16Array; readonly width: number; readonly height: number },
  options?: PointCloudOptions,
): Promise<PointCloud> {
  check.nothingAfter(arguments, 2);
  const { depthPixels, colorPixels } = limits.stereo;
  return call('stereo', 'toPointCloud', {
    depth: check.plane(check.typedArray('Float32Array', 'Uint16Array'), depthPixels)(depth, 'depth'),
    ...check.options(options, {
      fx: check.number,
      fy: check.number,
      cx: check.number,
      cy: check.number,
      depthScale: check.number,
      color: check.image(colorPixels),
    }),
  });
}
