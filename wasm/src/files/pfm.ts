import type { DisparityMap } from '../types.js';

/** A disparity map as a Portable Float Map, which Middlebury's tools and OpenCV read. It keeps every value. */
export function encodePfm({ disparity, width, height }: DisparityMap): Uint8Array<ArrayBuffer> {
  // A negative scale means little-endian, as wasm is.
  const header = new TextEncoder().encode(`Pf\n${width} ${height}\n-1\n`);
  const file = new Uint8Array(header.length + disparity.byteLength);
  file.set(header);
  const rowBytes = 4 * width;
  for (let y = 0; y < height; y++) {
    const row = new Uint8Array(disparity.buffer, disparity.byteOffset + y * rowBytes, rowBytes);
    // Rows run from the bottom up.
    file.set(row, header.length + (height - 1 - y) * rowBytes);
  }
  return file;
}
