// npm run tune -- <folder of validation cases>…
import { join, resolve } from 'node:path';
import { nativeTree } from './lib/cmake.js';
import { quit, run } from './lib/shell.js';

const folders = process.argv.slice(2).map((folder) => resolve(process.env.INIT_CWD ?? '.', folder));
if (folders.length === 0) quit('Usage: npm run tune -- <folder of validation cases>…');
const { build, folder, env } = nativeTree('native');
build('histocut_tune');
run(join(folder, 'histocut_tune'), folders, { env, stdio: 'inherit' });
