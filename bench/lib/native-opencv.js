// OpenCV's native library, from Debian's libopencv-calib3d-dev and the system's compiler.
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/lib/shell.js';

/** Builds peers/`name`.cpp, and gives a function from its arguments and input arrays to the floats that it writes. */
export function buildPeer(name) {
  const program = join(root, 'build', name);
  mkdirSync(join(root, 'build'), { recursive: true });
  const libraries = ['calib3d', 'features2d', 'imgproc', 'core'].map((library) => `-lopencv_${library}`);
  const source = join(root, `bench/peers/${name}.cpp`);
  execFileSync('/usr/bin/c++', ['-I/usr/include/opencv4', source, '-o', program, ...libraries]);
  return (args, arrays) => {
    const input = Buffer.concat(
      arrays.map((array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength)),
    );
    return new Float32Array(
      new Uint8Array(execFileSync(program, args, { input, maxBuffer: Infinity })).buffer,
    );
  };
}
