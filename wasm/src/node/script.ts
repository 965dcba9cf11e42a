import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { assetUrl } from '../runtime/modules.js';

/** Where thread.ts is, once built. A program may have given `setAssetUrl` a folder of the wasm alone. */
export function threadScript(): string | URL {
  const given = assetUrl('thread.cjs');
  if (given && existsSync(given)) return typeof given === 'string' ? resolve(given) : given;
  return join(dirname(fileURLToPath(import.meta.url)), '../assets/thread.cjs');
}
