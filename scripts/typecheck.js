// Checks the types of the package, the scripts, the demo and the trainer. Tests and benchmarks have none.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { root, run, runTool, step } from './lib/shell.js';
import { ensureDependencies, linter } from './lib/toolchain.js';

ensureDependencies();
step('Checking types');
// The demo imports the package by name, so it needs the declarations.
const { emitTypes } = await import('./lib/types.js');
emitTypes();
for (const project of ['scripts', 'web']) {
  if (existsSync(join(root, project, 'tsconfig.json'))) runTool('tsc', ['-p', project, '--noEmit']);
}
run(linter('mypy'), []);
