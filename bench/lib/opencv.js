// opencv.js is a dependency of bench/peers alone, which is installed on first use.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { root, run, step } from '../../scripts/lib/shell.js';

const peers = join(root, 'bench/peers');
const require = createRequire(join(peers, 'package.json'));

/** The path of its one file. */
export function openCvPath() {
  if (!existsSync(join(peers, 'node_modules/@techstark/opencv-js'))) {
    step('Installing opencv.js');
    run('npm', ['ci', '--prefix', peers, '--ignore-scripts', '--no-audit', '--no-fund']);
  }
  return require.resolve('@techstark/opencv-js');
}

/** The `cv` object, ready for use. */
export async function loadOpenCv() {
  return require(openCvPath());
}
