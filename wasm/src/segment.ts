import { limits } from '#limits';
import * as check from './check.js';
import { type CutWeights, cutWeightChecks } from './cutout.js';
import { callInParallel } from './runtime/call.js';
import type { Box, Bytes, Controls, Convergence, Image, Stroke } from './types.js';

/** Holds one object. Several boxes may have one label, from 1 to 255. */
export interface LabelledBox extends Box {
  label: number;
}

export interface SegmentOptions extends CutWeights, Controls {
  /** One a pixel: 0 unmarked, or a label from 1 to 255. */
  marks?: Bytes | undefined;
  /** Painted over `marks`, in order. */
  strokes?: readonly Stroke[] | undefined;
  /** Solved together, so that no pixel has two owners. */
  boxes?: readonly LabelledBox[] | undefined;
  /**
   * The label of the pixels that belong to no object. By default it is 0 if there are boxes, and otherwise the
   * label whose marks lie nearest to most of the image's border, and not on its main subject.
   */
  background?: number | undefined;
}

export interface SegmentResult extends Convergence {
  /** A byte a pixel, from the values of the marks and the boxes. */
  labels: Uint8Array<ArrayBuffer>;
  /** The label of the pixels that belong to no object. */
  background: number;
  width: number;
  height: number;
}

/** @internal Checks the arguments that `segment` and `createLabelEditor` have in common. */
export function segmentRequest(
  image: Image,
  options: unknown,
  moreOptions?: Record<string, check.Check<unknown>>,
) {
  const checked = check.options(options, {
    marks: check.bytes,
    strokes: check.list(check.stroke),
    boxes: check.list(check.labelledBox),
    background: check.integer,
    ...cutWeightChecks(),
    ...moreOptions,
  });
  return { ...checked, image: check.image(limits.segment.pixels)(image, 'image') };
}

/** Gives every pixel to one of the objects that are marked or boxed, or to the background. */
export async function segment(image: Image, options: SegmentOptions): Promise<SegmentResult> {
  check.nothingAfter(arguments, 2);
  return callInParallel('segment', 'segment', segmentRequest(image, options));
}
