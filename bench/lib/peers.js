// What only the benchmarks need is a dependency of bench/peers, which is installed on first use.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root, run, step } from '../../scripts/lib/shell.js';

/** The path of a package's main file. Large peers have a folder of their own, so that others do not wait. */
export function peerPath(name, folder = '.') {
  const peers = join(root, 'bench/peers', folder);
  if (!existsSync(join(peers, 'node_modules', name))) {
    step(`Installing ${name}`);
    run('npm', ['ci', '--prefix', peers, '--ignore-scripts', '--no-audit', '--no-fund']);
  }
  return createRequire(join(peers, 'package.json')).resolve(name);
}

export const importPeer = (name, folder) => import(pathToFileURL(peerPath(name, folder)).href);
