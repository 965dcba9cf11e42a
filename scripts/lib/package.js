import { moduleOf, wasmBuilds, wasmTree } from './cmake.js';
import { quit, step } from './shell.js';
import { ensureDependencies } from './toolchain.js';

/**
 * Brings dist/ up to date.
 * @param {string[]} features Those to rebuild: all, or those in HISTOCUT_MODULES (`cutout,mask`).
 */
export async function buildPackage(
  features = process.env.HISTOCUT_MODULES?.split(',') ?? Object.keys(moduleOf),
) {
  const unknown = features.find((name) => !(name in moduleOf));
  if (unknown) quit(`There is no feature ${unknown}; the features are ${Object.keys(moduleOf).join(', ')}.`);
  ensureDependencies();

  step('Building the wasm (the first time, Emscripten also builds its libraries: a few minutes)');
  for (const suffix of wasmBuilds)
    wasmTree(suffix).build('glue', ...features.map((feature) => moduleOf[feature]));
  step('Bundling dist/');
  // Imported late, since it needs the dependencies.
  const { bundle } = await import('./bundle.js');
  await bundle();
}
