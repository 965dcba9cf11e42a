// npm run build                  the package in dist/, and the demo as a static site in web/dist/
// npm run build -- <feature>…    the package alone, rebuilding only the modules with these files of wasm/bindings/
import { buildPackage } from './lib/package.js';
import { runTool, step } from './lib/shell.js';

const features = process.argv.slice(2);
if (features.length > 0) {
  await buildPackage(features);
} else {
  await buildPackage();
  step('Building the demo');
  runTool('vite', ['build', 'web', '--base', './']);
}
