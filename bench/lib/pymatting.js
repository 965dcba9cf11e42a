// pymatting comes from conda-forge, installed on first use, unless PYMATTING_PYTHON names a Python that has it.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { quit, root, run, step, which } from '../../scripts/lib/shell.js';

function python() {
  if (process.env.PYMATTING_PYTHON) return process.env.PYMATTING_PYTHON;
  const prefix = join(root, 'build/pymatting');
  if (!existsSync(join(prefix, 'bin/python'))) {
    const conda = which('micromamba', 'mamba', 'conda') ?? quit('Install micromamba, or set PYMATTING_PYTHON.');
    step('Installing pymatting');
    run(conda, ['create', '-y', '-p', prefix, '--override-channels', '-c', 'conda-forge', 'pymatting=1.1.14']);
  }
  return join(prefix, 'bin/python');
}

/** { error, milliseconds } for each case, on one thread. `trimap` is the file's name without `.png`. */
export function runPymatting(folders, trimap) {
  const env = { ...process.env, OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1', NUMBA_NUM_THREADS: '1' };
  const script = join(root, 'bench/peers/matting.py');
  return JSON.parse(execFileSync(python(), [script, trimap, ...folders], { env, encoding: 'utf8' }));
}
