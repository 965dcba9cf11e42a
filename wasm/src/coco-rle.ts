import { limits } from '#limits';
import * as check from './check.js';
import { call } from './runtime/call.js';
import type { Controls, Mask } from './types.js';

/** A `segmentation` of a COCO annotation, as pycocotools writes it. */
export interface CocoRle {
  /** Height first. */
  size: [height: number, width: number];
  counts: string;
}

/** Either of COCO's forms: `counts` is the compressed string, or the lengths of the runs. */
export interface AnyCocoRle {
  readonly size: readonly number[];
  readonly counts: string | readonly number[] | Uint32Array;
}

export interface DecodedMask extends Mask {
  /** A byte a pixel: 0 background, 255 object. */
  readonly mask: Uint8Array<ArrayBuffer>;
}

function checkCounts(counts: unknown, name: string): Uint8Array | Float64Array {
  if (typeof counts === 'string') return new TextEncoder().encode(counts);
  if (Array.isArray(counts)) return Float64Array.from(check.list(check.number)(counts, name));
  if (check.kindOf(counts) === 'Uint32Array') return Float64Array.from(counts as Uint32Array);
  return check.refuse(name, counts, 'a string or an array of run lengths');
}

function checkRle(rle: unknown) {
  if (typeof rle !== 'object' || !rle || !('size' in rle && 'counts' in rle)) {
    return check.refuse('rle', rle, '{ size, counts }');
  }
  const size = check.list(check.integer)(rle.size, 'rle.size');
  if (size.length !== 2) check.refuse('rle.size', size, '[height, width]');
  return { height: size[0], width: size[1], counts: checkCounts(rle.counts, 'rle.counts') };
}

/** COCO's run-length encoding, in its compressed form. */
export async function toCocoRle(mask: Mask, options?: Controls): Promise<CocoRle> {
  check.nothingAfter(arguments, 2);
  const request = { ...check.options(options), mask: check.mask(limits.mask.pixels)(mask, 'mask') };
  return call('mask', 'toCocoRle', request);
}

/** Decodes either form of COCO's run-length encoding. The runs must cover the size exactly. */
export async function fromCocoRle(rle: AnyCocoRle, options?: Controls): Promise<DecodedMask> {
  check.nothingAfter(arguments, 2);
  return call('mask', 'fromCocoRle', { ...check.options(options), ...checkRle(rle) });
}
