import { cpSync, existsSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { root, runTool } from './shell.js';

const source = join(root, 'wasm/src');

/** Checks the package's types, and writes dist/types. */
export function emitTypes() {
  const stamp = join(root, 'build/types.stamp');
  const files = readdirSync(source, { recursive: true, encoding: 'utf8' });
  const newest = Math.max(...files.map((file) => statSync(join(source, file)).mtimeMs));
  if (!existsSync(stamp) || statSync(stamp).mtimeMs < newest) {
    runTool('tsc', ['-p', 'wasm']);
    writeFileSync(stamp, '');
  }
  // Only what the entries lead to is public.
  const reached = new Set(['index.d.ts', 'element/index.d.ts']);
  for (const file of reached) {
    const path = join(root, 'build/types', file);
    cpSync(path, join(root, 'dist/types', file));
    for (const [, target] of readFileSync(path, 'utf8').matchAll(/['"](\.[^'"]*)\.js['"]/g)) {
      reached.add(join(dirname(file), `${target}.d.ts`));
    }
  }
}
