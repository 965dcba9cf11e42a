// The licences of all that the package bundles.
import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './shell.js';
import { wasmToolchain } from './toolchain.js';

/** What the wasm and its glue take from Emscripten's folder. The other LLVM libraries have libc++'s licence. */
const fromEmscripten = {
  Emscripten: 'LICENSE',
  musl: 'system/lib/libc/musl/COPYRIGHT',
  'libc++, libc++abi, libunwind and compiler-rt': 'system/lib/libcxx/LICENSE.TXT',
};

/** @param {string} name */
function licenceOf(name) {
  const folder = join(root, 'node_modules', name);
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  if (file) return readFileSync(join(folder, file), 'utf8');
  const { license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return `Licence: ${license}. By ${author?.name ?? author}.`;
}

/** @param {string[]} inputs The paths of the bundled files. */
export function notices(inputs) {
  const packages = new Set(
    inputs.flatMap((path) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []),
  );
  const emscripten = execFileSync('em-config', ['EMSCRIPTEN_ROOT'], {
    env: wasmToolchain(),
    encoding: 'utf8',
  }).trim();
  const texts = [
    ...[...packages].sort().map((name) => [name, licenceOf(name)]),
    ...Object.entries(fromEmscripten).map(([name, file]) => [
      name,
      readFileSync(join(emscripten, file), 'utf8'),
    ]),
  ];
  const sections = texts.map(([name, text]) => `${'='.repeat(80)}\n${name}\n\n${text.trim()}\n`);
  return ['histocut bundles parts of the following software.\n', ...sections].join('\n');
}
