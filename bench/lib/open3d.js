// Open3D is Debian's python3-open3d, with python3-scipy, unless OPEN3D_PYTHON names another Python that has both.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/lib/shell.js';

/** { regions, milliseconds } for each case, on one thread. */
export function runOpen3d(folders) {
  const output = join(root, 'build/open3d');
  mkdirSync(output, { recursive: true });
  const env = { ...process.env, OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1' };
  const args = [join(root, 'bench/peers/planes.py'), output, ...folders];
  const printed = execFileSync(process.env.OPEN3D_PYTHON ?? '/usr/bin/python3', args, {
    env,
    encoding: 'utf8',
  });
  return JSON.parse(printed).map((milliseconds, index) => ({
    regions: new Uint32Array(new Uint8Array(readFileSync(join(output, `${index}.regions`))).buffer),
    milliseconds,
  }));
}
