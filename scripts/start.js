// npm start [-- <Vite's options>]: builds the package and serves the demo.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildPackage } from './lib/package.js';
import { root, step } from './lib/shell.js';

await buildPackage();
step('Serving the demo');
// Vite runs in this process, so that whatever ends `npm start` also ends the server.
process.argv.splice(2, 0, join(root, 'web'));
await import(pathToFileURL(join(root, 'node_modules/vite/bin/vite.js')).href);
