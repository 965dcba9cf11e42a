// npm run build                  the package in dist/, and the demo as a static site in web/dist/
// npm run build -- <module>…     the package alone, rebuilding only these files of wasm/bindings/
import { buildPackage } from './lib/package.js';
import { runTool, step } from './lib/shell.js';

const modules = process.argv.slice(2);
if (modules.length > 0) {
  await buildPackage(modules);
} else {
  await buildPackage();
  step('Building the demo');
  runTool('vite', ['build', 'web', '--base', './']);
}
