// The native solvers beside Boykov and Kolmogorov's, which Debian packages as libmaxflow-dev.
import { join } from 'node:path';
import { nativeTree } from '../scripts/lib/cmake.js';
import { run } from '../scripts/lib/shell.js';

const programs = { bench_grid_flow: 'The pixel grid', bench_min_cut: 'minCut', bench_expansion: 'Expansion' };

export default function benchmark(data) {
  const { folder, env, build } = nativeTree('bench', '-DHISTOCUT_BENCH=ON');
  build(...Object.keys(programs));
  for (const [program, title] of Object.entries(programs)) {
    console.log(`\n### ${title}\n`);
    run(join(folder, 'bench/native', program), [data], { env });
  }
}
