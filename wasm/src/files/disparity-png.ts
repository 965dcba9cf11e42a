import { encode } from 'fast-png';
import type { DisparityMap } from '../types.js';

/**
 * A disparity map as KITTI stores it: a 16-bit grey PNG of 256 × disparity. There 0 means unknown, so a
 * disparity that is 0 to the nearest pixel is written as at least 1.
 * @throws RangeError for a disparity that the format cannot hold.
 */
export function encodeDisparityPng({ disparity, width, height }: DisparityMap): Uint8Array<ArrayBuffer> {
  const data = new Uint16Array(disparity.length);
  for (let pixel = 0; pixel < data.length; pixel++) {
    const value = disparity[pixel] ?? NaN;
    if (!(value >= -0.5 && value <= 256)) {
      throw new RangeError(
        `a 16-bit PNG holds disparities from 0 to 256, and this map has ${value.toFixed(1)}; PFM holds any`,
      );
    }
    data[pixel] = Math.min(Math.max(Math.round(256 * value), 1), 0xffff);
  }
  return encode({ data, width, height, depth: 16, channels: 1 }) as Uint8Array<ArrayBuffer>;
}
