// Makes dist/ from the TypeScript and from the modules in build/wasm.
import { chmodSync, existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { moduleOf, modules } from './cmake.js';
import { quit, root } from './shell.js';
import { emitTypes } from './types.js';

const source = join(root, 'wasm/src');
const built = join(root, 'build/wasm/wasm');
const dist = join(root, 'dist');

/** Leaves an unchanged file alone, so that a running dev server does not reload. */
function publish(/** @type {string} */ path, /** @type {Uint8Array} */ contents) {
  if (existsSync(path) && readFileSync(path).equals(contents)) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
}

/** Starts a module on the shared glue, which proves that they fit, and asks for its features' limits. */
async function readLimits(/** @type {string} */ name) {
  const { default: createBindings } = await import(pathToFileURL(join(built, 'glue.mjs')).href);
  const compiled = new WebAssembly.Module(readFileSync(join(built, `${name}.wasm`)));
  const bindings = await createBindings({
    instantiateWasm(
      /** @type {any} */ imports,
      /** @type {(instance: WebAssembly.Instance) => void} */ receive,
    ) {
      const missing = WebAssembly.Module.imports(compiled).filter(
        (need) => !imports[need.module]?.[need.name],
      );
      if (missing.length > 0) {
        const names = missing.map((need) => need.name).join(', ');
        quit(`${name}.wasm imports ${names}. Avoid that, or use it in wasm/bridge/glue.cpp too.`);
      }
      receive(new WebAssembly.Instance(compiled, imports));
    },
  });
  return modules[name].map((feature) => [feature, bindings[`${feature}Limits`]?.({}, () => true).value]);
}

/** The source of each module that wasm/src/generated.d.ts declares. */
async function generate(/** @type {string[]} */ names) {
  const limits = (await Promise.all(names.map(readLimits))).flat();
  const urls = names.map((name) => `'${name}': () => new URL('../assets/${name}.wasm', import.meta.url)`);
  return {
    '#limits': `export const limits = ${JSON.stringify(Object.fromEntries(limits))};`,
    '#modules': `export const moduleOf = ${JSON.stringify(moduleOf)};`,
    '#wasm-urls': `export const wasmUrls = { ${urls.join(', ')} };`,
    // The glue never fetches its own module, and bundlers must not look for it.
    '#glue': readFileSync(join(built, 'glue.mjs'), 'utf8').replaceAll('import.meta.url', '""'),
  };
}

/**
 * @param {'node' | 'browser'} platform @param {string} name @param {string} entry
 * @param {Record<string, string>} generated
 */
async function bundleFile(platform, name, entry, generated) {
  const backend = `runtime/${name === 'worker' ? 'worker' : 'direct'}-backend.ts`;
  /** @type {import('esbuild').Plugin} */
  const plugin = {
    name: 'histocut',
    setup(bundler) {
      bundler.onResolve({ filter: /^#/ }, ({ path }) => {
        if (path in generated) return { path, namespace: 'generated' };
        return { path: join(source, path === '#backend' ? backend : `${platform}/${path.slice(1)}.ts`) };
      });
      bundler.onLoad({ filter: /^#/, namespace: 'generated' }, ({ path }) => ({ contents: generated[path] }));
      bundler.onResolve({ filter: /^\.\.\/index\.js$/ }, ({ importer }) =>
        importer.startsWith(source) ? { path: './index.js', external: true } : undefined,
      );
      if (name === 'shared') return;
      bundler.onResolve({ filter: /^\..*\/(error|modules)\.js$/ }, ({ importer }) =>
        importer.startsWith(source) ? { path: './shared.js', external: true } : undefined,
      );
    },
  };
  const { outputFiles } = await build({
    entryPoints: [join(source, entry)],
    bundle: true,
    format: 'esm',
    target: 'es2022',
    platform,
    external: ['sharp', './png.js'],
    // Minifying would remove the comments that keep bundlers away from sharp.
    minify: platform === 'browser',
    plugins: [plugin],
    write: false,
  });
  const folder = platform === 'browser' && name === 'thread' ? 'assets' : platform;
  publish(join(dist, folder, `${name}.js`), outputFiles[0].contents);
}

export async function bundle() {
  const names = Object.keys(modules).filter((name) => existsSync(join(built, `${name}.wasm`)));
  const generated = await generate(names);
  for (const name of names)
    publish(join(dist, `assets/${name}.wasm`), readFileSync(join(built, `${name}.wasm`)));
  for (const file of readdirSync(join(dist, 'assets'))) {
    if (file.endsWith('.wasm') && !(file.slice(0, -'.wasm'.length) in modules))
      rmSync(join(dist, 'assets', file));
  }
  for (const platform of /** @type {const} */ (['node', 'browser'])) {
    const entries = {
      index: 'index.ts',
      worker: 'index.ts',
      shared: 'shared.ts',
      png: 'png.ts',
      thread: `${platform}/thread.ts`,
      ...(platform === 'node' && { cli: 'cli/main.ts' }),
    };
    await Promise.all(
      Object.entries(entries).map(([name, entry]) => bundleFile(platform, name, entry, generated)),
    );
  }
  chmodSync(join(dist, 'node/cli.js'), 0o755);
  emitTypes();
}
