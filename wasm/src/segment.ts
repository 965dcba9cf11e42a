import { limits } from '#limits';
import * as check from './check.js';
import { type CutWeights, cutWeightChecks } from './cutout.js';
import { call } from './runtime/call.js';
import type { Bytes, Controls, Convergence, Image, Stroke } from './types.js';

export interface SegmentOptions extends CutWeights, Controls {
  /** One a pixel: 0 unmarked, or a label from 1 to 255. */
  marks?: Bytes | undefined;
  /** Painted over `marks`, in order. */
  strokes?: readonly Stroke[] | undefined;
}

export interface SegmentResult extends Convergence {
  /** A byte a pixel, from the marks' own values. */
  labels: Uint8Array<ArrayBuffer>;
  width: number;
  height: number;
}

/** Gives every pixel one of the labels that are marked. */
export async function segment(image: Image, options: SegmentOptions): Promise<SegmentResult> {
  const checked = check.options(options, {
    marks: check.bytes,
    strokes: check.list(check.stroke),
    ...cutWeightChecks(),
  });
  return call('segment', 'segment', {
    ...checked,
    image: check.image(limits.segment.pixels)(image, 'image'),
  });
}
