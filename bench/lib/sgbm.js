// OpenCV's native StereoSGBM.
import { buildPeer } from './native-opencv.js';

/** Fills each hole in a row from its farther side. */
function fillHoles(disparity, width) {
  for (let start = 0; start < disparity.length; start += width) {
    const row = disparity.subarray(start, start + width);
    for (let x = 0; x < width; x++) {
      let end = x;
      while (row[end] < 0) end++;
      if (end > x) row.fill(Math.min(row[x - 1] ?? Infinity, row[end] ?? Infinity), x, end);
      x = end;
    }
  }
  return disparity;
}

/** Builds the peer, and gives a function from a pair to { disparity, milliseconds } of processor time. */
export function loadSgbm() {
  const run = buildPeer('sgbm');
  return ({ left, right, maxDisparity }, block) => {
    const floats = run([left.width, left.height, maxDisparity, block], [left.data, right.data]);
    return { disparity: fillHoles(floats.subarray(0, -1), left.width), milliseconds: floats.at(-1) };
  };
}
