// What only the benchmarks need is a dependency of bench/peers, which is installed on first use.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root, run, step } from '../../scripts/lib/shell.js';

const peers = join(root, 'bench/peers');
const require = createRequire(join(peers, 'package.json'));

/** The path of a package's main file. */
export function peerPath(name) {
  if (!existsSync(join(peers, 'node_modules', name))) {
    step(`Installing ${name}`);
    run('npm', ['ci', '--prefix', peers, '--ignore-scripts', '--no-audit', '--no-fund']);
  }
  return require.resolve(name);
}

export const importPeer = (name) => import(pathToFileURL(peerPath(name)).href);
