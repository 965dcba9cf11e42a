import { encode } from 'fast-png';
import type { DisparityMap } from '../types.js';

/** Up to this share of a map may be mismatches in the far distance. More is part of the scene. */
const mostNegativeShare = 0.1;

/**
 * A disparity map as KITTI stores it: a 16-bit grey PNG of 256 × disparity. There 0 means unknown, so a
 * disparity that is 0 to the nearest pixel is written as at least 1, and a few that are below that as 0.
 * @throws RangeError for a map that the format cannot hold.
 */
export function encodeDisparityPng({ disparity, width, height }: DisparityMap): Uint8Array<ArrayBuffer> {
  const refuse = (what: string) =>
    new RangeError(`a 16-bit PNG holds disparities from 0 to 256, and this map has ${what}; PFM holds any`);
  const data = new Uint16Array(disparity.length);
  let negative = 0;
  for (let pixel = 0; pixel < data.length; pixel++) {
    const value = disparity[pixel] ?? NaN;
    if (!(value <= 256)) throw refuse(value.toFixed(1));
    if (value < -0.5) negative++;
    else data[pixel] = Math.min(Math.max(Math.round(256 * value), 1), 0xffff);
  }
  const share = negative / data.length;
  if (share > mostNegativeShare) throw refuse(`negative ones at ${(100 * share).toFixed(0)}% of its pixels`);
  return encode({ data, width, height, depth: 16, channels: 1 }) as Uint8Array<ArrayBuffer>;
}
