// OpenCV's native StereoSGBM, from Debian's libopencv-calib3d-dev and the system's compiler.
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '../..');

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
  const program = join(root, 'build/sgbm');
  mkdirSync(join(root, 'build'), { recursive: true });
  const libraries = ['calib3d', 'imgproc', 'core'].map((name) => `-lopencv_${name}`);
  const source = join(root, 'bench/peers/sgbm.cpp');
  execFileSync('/usr/bin/c++', ['-I/usr/include/opencv4', source, '-o', program, ...libraries]);
  return ({ left, right, maxDisparity }, block) => {
    const output = execFileSync(program, [left.width, left.height, maxDisparity, block], {
      input: Buffer.concat([left.data, right.data].map((data) => new Uint8Array(data))),
      maxBuffer: Infinity,
    });
    const floats = new Float32Array(new Uint8Array(output).buffer);
    return { disparity: fillHoles(floats.subarray(0, -1), left.width), milliseconds: floats.at(-1) };
  };
}
