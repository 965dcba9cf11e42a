import { moduleNames, wasmTree } from './cmake.js';
import { quit, step } from './shell.js';
import { ensureDependencies } from './toolchain.js';

/**
 * Brings dist/ up to date.
 * @param {string[]} modules The wasm modules to rebuild: all, or those in HISTOCUT_MODULES (`cutout,mask`).
 */
export async function buildPackage(modules = process.env.HISTOCUT_MODULES?.split(',') ?? moduleNames) {
  const unknown = modules.find((name) => !moduleNames.includes(name));
  if (unknown) quit(`There is no module ${unknown}; the modules are ${moduleNames.join(', ')}.`);
  ensureDependencies();
  const tree = wasmTree();
  step('Building the wasm (the first time, Emscripten also builds its libraries: a few minutes)');
  tree.build('glue', ...modules);
  step('Bundling dist/');
  // Imported late, since it needs the dependencies.
  const { bundle } = await import('./bundle.js');
  await bundle();
}
