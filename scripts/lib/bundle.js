// Makes dist/ from the TypeScript and from the modules in build/wasm and build/wasm-threads.
import { chmodSync, existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, transform } from 'esbuild';
import { moduleOf, modules, wasmBuilds } from './cmake.js';
import { notices } from './notices.js';
import { quit, root } from './shell.js';
import { emitTypes } from './types.js';

const source = join(root, 'wasm/src');
const built = (/** @type {string} */ suffix, /** @type {string} */ file) =>
  join(root, `build/wasm${suffix}/wasm`, file);
const dist = join(root, 'dist');

/** Leaves an unchanged file alone, so that a running dev server does not reload. */
function publish(/** @type {string} */ path, /** @type {Uint8Array} */ contents) {
  if (existsSync(path) && readFileSync(path).equals(contents)) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
}

/** Starts a module on its build's glue, which proves that they fit. @param {string} name @param {string} suffix */
async function start(name, suffix) {
  const { default: createBindings } = await import(pathToFileURL(built(suffix, 'glue.mjs')).href);
  const compiled = new WebAssembly.Module(readFileSync(built(suffix, `${name}.wasm`)));
  return createBindings({
    instantiateWasm(
      /** @type {any} */ imports,
      /** @type {(instance: WebAssembly.Instance) => void} */ receive,
    ) {
      const missing = WebAssembly.Module.imports(compiled).filter(
        (need) => !imports[need.module]?.[need.name],
      );
      if (missing.length > 0) {
        const names = missing.map((need) => need.name).join(', ');
        quit(`${name}${suffix}.wasm imports ${names}. Avoid that, or use it in wasm/bridge/glue.cpp too.`);
      }
      receive(new WebAssembly.Instance(compiled, imports));
    },
  });
}

/** What each of a module's features gives as its limits. */
async function readLimits(/** @type {string} */ name) {
  const [bindings] = await Promise.all(wasmBuilds.map((suffix) => start(name, suffix)));
  const features = modules[name] ?? ['threads'];
  return features.map((feature) => [feature, bindings[`${feature}Limits`]?.({}, () => true).value]);
}

/** The source of each module that wasm/src/generated.d.ts declares. */
async function generate(/** @type {string[]} */ names, /** @type {string[]} */ files) {
  const limits = (await Promise.all(['glue', ...names].map(readLimits))).flat();
  const urls = files.map((name) => `'${name}': () => new URL('../assets/${name}.wasm', import.meta.url)`);
  return {
    '#limits': `export const limits = ${JSON.stringify(Object.fromEntries(limits))};`,
    '#modules': `export const moduleOf = ${JSON.stringify(moduleOf)};`,
    '#wasm-urls': `export const wasmUrls = { ${urls.join(', ')} };`,
  };
}

/** The glue never fetches its own module, and bundlers must not look for it. */
const glueOf = (/** @type {string} */ suffix) =>
  readFileSync(built(suffix, 'glue.mjs'), 'utf8').replaceAll('import.meta.url', '""');

/**
 * @param {'node' | 'browser'} platform @param {string} name @param {string} entry
 * @param {Record<string, string>} common
 */
async function bundleFile(platform, name, entry, common) {
  const hasThreads = platform === 'node' || name === 'threads';
  /** @type {Record<string, string>} */
  const generated = {
    ...common,
    '#glue': name === 'threads' ? 'export default null' : glueOf(''),
    '#glue-threads': hasThreads ? glueOf('-threads') : 'export default null',
    // A thread starts its helpers from its own file, wherever that has been copied.
    ...(name === 'thread' && { '#script': 'export const threadScript = () => __filename' }),
  };
  /** @type {Record<string, string>} The other names that start with # are files of the platform's folder. */
  const aliases = {
    '#backend': `runtime/${name === 'worker' ? 'worker' : 'direct'}-backend.ts`,
    '#crew': `runtime/${hasThreads ? 'crew' : 'no-crew'}.ts`,
  };
  /** @type {import('esbuild').Plugin} */
  const plugin = {
    name: 'histocut',
    setup(bundler) {
      bundler.onResolve({ filter: /^#/ }, ({ path }) => {
        if (path in generated) return { path, namespace: 'generated' };
        return { path: join(source, aliases[path] ?? `${platform}/${path.slice(1)}.ts`) };
      });
      bundler.onLoad({ filter: /^#/, namespace: 'generated' }, ({ path }) => ({ contents: generated[path] }));
      bundler.onResolve({ filter: /^\.\.\/index\.js$/ }, ({ importer }) =>
        importer.startsWith(source) ? { path: './index.js', external: true } : undefined,
      );
      bundler.onResolve({ filter: /^histocut\/worker$/ }, () => ({ path: './worker.js', external: true }));
      bundler.onResolve({ filter: /\/png\.js$/ }, ({ importer }) =>
        importer.startsWith(source) ? { path: './png.js', external: true } : undefined,
      );
      bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
        const { code } = await transform(readFileSync(path), { loader: 'css', minify: true });
        return { contents: code, loader: 'text' };
      });
      if (name === 'shared') return;
      bundler.onResolve({ filter: /^\..*\/(error|modules)\.js$/ }, ({ importer }) =>
        importer.startsWith(source) ? { path: './shared.js', external: true } : undefined,
      );
    },
  };
  // Node starts a worker sooner without its loader of ES modules.
  const isCommonJs = platform === 'node' && name === 'thread';
  const { outputFiles, metafile } = await build({
    entryPoints: [join(source, entry)],
    bundle: true,
    format: isCommonJs ? 'cjs' : 'esm',
    ...(isCommonJs && {
      define: { 'import.meta.url': 'ownUrl' },
      banner: { js: `'use strict'; const ownUrl = require('node:url').pathToFileURL(__filename);` },
    }),
    target: 'es2022',
    platform,
    external: ['sharp'],
    // Minifying would remove the comments that keep bundlers away from sharp.
    minify: platform === 'browser',
    plugins: [plugin],
    write: false,
    metafile: true,
  });
  const folder = name.startsWith('thread') ? 'assets' : platform;
  publish(join(dist, folder, `${name}.${isCommonJs ? 'cjs' : 'js'}`), outputFiles[0].contents);
  return Object.keys(metafile.inputs);
}

export async function bundle() {
  const names = Object.keys(modules).filter((name) => existsSync(built('', `${name}.wasm`)));
  const files = names.flatMap((name) => wasmBuilds.map((suffix) => name + suffix));
  const generated = await generate(names, files);
  for (const suffix of wasmBuilds) {
    for (const name of names)
      publish(join(dist, `assets/${name}${suffix}.wasm`), readFileSync(built(suffix, `${name}.wasm`)));
  }
  for (const file of readdirSync(join(dist, 'assets'))) {
    if (file.endsWith('.wasm') && !files.includes(file.slice(0, -'.wasm'.length)))
      rmSync(join(dist, 'assets', file));
  }
  const inputs = [];
  for (const platform of /** @type {const} */ (['node', 'browser'])) {
    const entries = {
      index: 'index.ts',
      worker: 'index.ts',
      shared: 'shared.ts',
      png: 'png.ts',
      thread: `${platform}/thread.ts`,
      ...(platform === 'node'
        ? { cli: 'cli/main.ts' }
        : { threads: 'browser/threads.ts', element: 'element/index.ts' }),
    };
    const bundling = Object.entries(entries).map(([name, entry]) =>
      bundleFile(platform, name, entry, generated),
    );
    inputs.push(...(await Promise.all(bundling)).flat());
  }
  publish(join(dist, 'NOTICES.txt'), Buffer.from(notices(inputs)));
  chmodSync(join(dist, 'node/cli.js'), 0o755);
  emitTypes();
}
